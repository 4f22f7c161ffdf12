import { dirname, join } from "node:path";

/** The path of a file that ships uncompiled, such as a node script. */
export function packageFile(...segments: string[]): string {
    return join(dirname(require.resolve("pulumi-kubeadm/package.json")), ...segments);
}
