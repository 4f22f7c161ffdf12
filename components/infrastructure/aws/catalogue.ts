export type Architecture = "amd64" | "arm64";

const CANONICAL = "099720109477";
const DEBIAN = "136693071363";
const ROCKY = "792107900819";

/** The account that publishes each operating system, and how it names the images. */
export const OPERATING_SYSTEMS: Record<string, { owner: string; pattern(architecture: Architecture): string }> = {
    "ubuntu-24.04": {
        owner: CANONICAL,
        pattern: (cpu) => `ubuntu/images/hvm-ssd-gp3/ubuntu-noble-24.04-${cpu}-server-*`,
    },
    "ubuntu-22.04": { owner: CANONICAL, pattern: (cpu) => `ubuntu/images/hvm-ssd/ubuntu-jammy-22.04-${cpu}-server-*` },
    "debian-13": { owner: DEBIAN, pattern: (cpu) => `debian-13-${cpu}-*` },
    "debian-12": { owner: DEBIAN, pattern: (cpu) => `debian-12-${cpu}-*` },
    "rocky-9": { owner: ROCKY, pattern: (cpu) => `Rocky-9-EC2-Base-9.*.${cpu === "amd64" ? "x86_64" : "aarch64"}` },
};

export const IMAGE_RULE = `must be an AMI's ID or one of ${Object.keys(OPERATING_SYSTEMS).join(", ")}`;

export function isImage(image: string): boolean {
    return isAmiId(image) || Object.hasOwn(OPERATING_SYSTEMS, image);
}

export function isAmiId(image: string): boolean {
    return /^ami-[0-9a-f]+$/.test(image);
}

export const INSTANCE_TYPE = /^[a-z][-a-z0-9]*\.[-a-z0-9]+$/;
export const INSTANCE_TYPE_RULE = "must be an EC2 instance type such as m7i.large";

/** Graviton families have a "g" after their generation, as in m7g and c7gn. */
export function architectureOf(instanceType: string): Architecture {
    return /^(?:a1\.|[a-z]+\d+g)/.test(instanceType) ? "arm64" : "amd64";
}
