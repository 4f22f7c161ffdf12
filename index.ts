import * as pulumi from "@pulumi/pulumi";
import { composeStack } from "./stacks/compose";
import { readStackFile } from "./stacks/stack-file";

const name = pulumi.getStack();
const config = new pulumi.Config();
const cluster = composeStack(
    name,
    readStackFile(`stacks/${name}.yaml`, (key) => config.getSecret(key)),
);

export const { kubeconfig, endpoint, controlPlaneAddresses, caCertificate, adminCertificate, adminKey } = cluster;
export const nodes = cluster.nodes.map(({ name, pool, role, address, machine }) => ({
    name,
    hostname: machine.hostname,
    pool,
    role,
    address,
    hostKey: machine.hostKey,
}));
