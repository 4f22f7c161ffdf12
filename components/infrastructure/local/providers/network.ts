import { defineProvider } from "../../../engine/provider";
import { createNetwork, networkIsUp, stopNetwork } from "../hosts/network";

export interface NetworkInputs {
    name: string;
    cidr: string;
}

export const provider = defineProvider<NetworkInputs>({
    replaceOn: ["name", "cidr"],
    create: async ({ name, cidr }) => void (await createNetwork({ name, cidr })),
    read: async ({ name }) => ((await networkIsUp(name)) ? {} : "gone"),
    delete: ({ name }) => stopNetwork(name),
});
