/** A node's CNI configuration. Nothing is masqueraded: the gateway routes each node's range to it. */
export function cniConfig(podRange: string): string {
    return JSON.stringify({
        cniVersion: "1.0.0",
        name: "local",
        plugins: [
            {
                type: "bridge",
                bridge: "cni0",
                isDefaultGateway: true,
                hairpinMode: true,
                ipam: { type: "host-local", subnet: podRange },
            },
            { type: "portmap", capabilities: { portMappings: true } },
        ],
    });
}
