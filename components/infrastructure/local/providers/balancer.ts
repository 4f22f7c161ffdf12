import { defineProvider } from "../../../engine/provider";
import { balancerIsRunning, removeBalancer, startBalancer } from "../hosts/balancer";
import { networkIsUp } from "../hosts/network";

export interface BalancerInputs {
    network: string;
}

export const provider = defineProvider<BalancerInputs>({
    replaceOn: ["network"],
    create: async ({ network }) => void (await startBalancer({ network })),
    read: async ({ network }) => ((await networkIsUp(network)) && balancerIsRunning({ network }) ? {} : "gone"),
    delete: ({ network }) => removeBalancer({ network }),
});
