import { Listener } from "@pulumi/openstack/loadbalancer/listener";
import { LoadBalancer } from "@pulumi/openstack/loadbalancer/loadBalancer";
import { Member } from "@pulumi/openstack/loadbalancer/member";
import { Monitor } from "@pulumi/openstack/loadbalancer/monitor";
import { Pool } from "@pulumi/openstack/loadbalancer/pool";
import type { ChildOptions } from "../../infrastructure";
import type { Ground } from "../ground";
import { API_PORT, type Endpoint } from "./endpoint";

/** An amphora's default of 50 seconds would cut quiet watches and `kubectl exec`. */
const IDLE_MS = 4 * 3600 * 1000;

export function createOctaviaEndpoint(name: string, ground: Ground, childOpts: ChildOptions): Endpoint {
    const { api, allowedCidrs, nodeCidr } = ground.spec;
    const { subnetId } = ground;
    const opts = ground.options(childOpts);
    // OVN has no list of clients, but keeps their addresses, so the control planes' security group does that job.
    const isAmphora = api.loadBalancer === "amphora";

    const balancer = new LoadBalancer(
        name,
        {
            name: ground.survey.claim("load_balancer", name),
            vipSubnetId: subnetId,
            loadbalancerProvider: api.loadBalancer,
            flavorId: api.flavorId,
        },
        { ...opts, ignoreChanges: ["flavorId", "loadbalancerProvider"] },
    );
    const listener = new Listener(
        name,
        {
            name,
            loadbalancerId: balancer.id,
            protocol: "TCP",
            protocolPort: API_PORT,
            ...(isAmphora && {
                allowedCidrs: [...new Set([...allowedCidrs, nodeCidr])].sort(),
                timeoutClientData: IDLE_MS,
                timeoutMemberData: IDLE_MS,
            }),
        },
        opts,
    );
    const lbMethod = isAmphora ? "LEAST_CONNECTIONS" : "SOURCE_IP_PORT";
    const poolId = new Pool(name, { name, listenerId: listener.id, protocol: "TCP", lbMethod }, opts).id;
    const check = isAmphora ? { type: "HTTPS", urlPath: "/readyz" } : { type: "TCP" };
    const pace = { delay: 5, timeout: 4, maxRetries: 1, maxRetriesDown: 2 };
    const monitor = new Monitor(name, { name, poolId, ...check, ...pace }, opts);

    return {
        address: balancer.vipAddress,
        portId: balancer.vipPortId,
        admit: (member, address, memberOpts) => [
            new Member(
                member,
                { name: member, poolId, subnetId, address, protocolPort: API_PORT },
                // Without the monitor, it would be sent requests before it has joined.
                ground.options({ ...memberOpts, dependsOn: [monitor] }),
            ),
        ],
    };
}
