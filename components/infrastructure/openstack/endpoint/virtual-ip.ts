import { readFileSync } from "node:fs";
import * as pulumi from "@pulumi/pulumi";
import { packageFile } from "../../../package-file";
import type { ChildOptions } from "../../infrastructure";
import type { Firewall } from "../firewall";
import type { Ground } from "../ground";
import { addressOf, createPort } from "../server";
import type { Endpoint } from "./endpoint";

const VRRP = { protocol: "112" };

/** A port that no server owns reserves the address, and keepalived keeps it on a control plane whose API is ready. */
export function createVirtualIp(name: string, controlPlanes: Firewall, ground: Ground, opts: ChildOptions): Endpoint {
    const port = createPort(name, [controlPlanes], ground, opts);
    const address = addressOf(port);
    const rules = controlPlanes.allow(VRRP, controlPlanes);
    const script = readFileSync(packageFile("components/infrastructure/openstack/endpoint/keepalived.sh"), "utf8");
    return {
        address,
        portId: port.id,
        controlPlaneSetup: {
            packages: ["keepalived"],
            files: {},
            commands: [pulumi.interpolate`VIRTUAL_IP=${address}\n${script}`],
        },
        admit: () => rules,
    };
}
