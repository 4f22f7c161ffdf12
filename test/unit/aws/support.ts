import { generateKeyPairSync } from "node:crypto";
import * as pulumi from "@pulumi/pulumi";
import { waitForRPCs } from "@pulumi/pulumi/runtime/settings";
import { Cluster } from "../../../components";
import { AwsInfrastructure } from "../../../components/infrastructure/aws";

export const ID = "0123abcd-0000-0000-0000-000000000000";
export const AWS = { region: "eu-west-1", allowedCidrs: ["203.0.113.0/24"] };

const privateKeyPem = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({
    type: "sec1",
    format: "pem",
});
const text = (...names: string[]) => Object.fromEntries(names.map((name) => [name, name]));
const OUTPUTS = {
    privateKeyPem,
    ...text("publicKeyPem", "publicKeyOpenssh", "privateKeyOpenssh", "certPem", "certRequestPem", "publicKey"),
    ...text("arn", "dnsName", "privateIp", "privateDns", "publicIp", "availabilityZone"),
    latestVersion: 1,
};

const revealed = (value) =>
    JSON.parse(JSON.stringify(value, (_, item) => (pulumi.runtime.isRpcSecret(item) ? item.value : item)));

/** The inputs of each resource that `program` registers, by the last word of its type and then by its name. */
export async function resourcesOf(program: () => unknown) {
    const made: Record<string, Record<string, any>> = {}; // eslint-disable-line @typescript-eslint/no-explicit-any
    await pulumi.runtime.setMocks({
        newResource({ type, name, inputs, custom }) {
            const kind = type.split(":").at(-1);
            if (custom) (made[kind] ??= {})[name] = revealed(inputs);
            return { id: kind === "Guard" ? ID : name, state: { ...OUTPUTS, ...inputs, image: inputs.found } };
        },
        call: ({ inputs }) => ({
            names: ["a", "b", "c"].map((letter) => AWS.region + letter),
            imageId: inputs.filters?.[0].values[0],
            rootDeviceName: "/dev/sda1",
        }),
    });
    program();
    await waitForRPCs();
    return made;
}

export function awsCluster(args: object = {}, aws: object = {}, name = "lab") {
    const infrastructure = new AwsInfrastructure(name, { ...AWS, ...aws });
    return new Cluster(name, { kubernetesVersion: "1.36.5", infrastructure, ...args });
}

/** Each as `path: message`. */
export function problemsOf(program: () => unknown): string[] {
    try {
        program();
    } catch (error) {
        return error.problems.map(({ path, message }) => `${path.join(".")}: ${message}`);
    }
    return [];
}
