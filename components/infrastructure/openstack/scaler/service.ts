import { type Handlers, UnimplementedError } from "./grpc";
import type { Pool } from "./pool";
import type { Scaler } from "./scaler";
import { templateOf } from "./template";

type Id = { id: string };
type Resize = Id & { delta: number };
type NodeRef = { providerID: string };

/** The autoscaler's calls. A group's ID is its pool's name. `wake` asks for a round soon. */
export function handlersOf(scaler: Scaler, wake: () => void): Handlers {
    const groupOf = ({ settings: { name, min, max } }: Pool): object => ({ id: name, minSize: min, maxSize: max });
    function pool({ id }: Id): Pool {
        const found = scaler.pools.find(({ settings }) => settings.name === id);
        if (!found) throw new Error(`There is no pool ${id}`);
        return found;
    }
    return {
        // Its failure has the autoscaler skip its turn.
        Refresh: () => void scaler.pools,
        Cleanup() {},
        GPULabel: () => ({ label: "nvidia.com/gpu.product" }),
        GetAvailableGPUTypes() {},
        NodeGroups: () => ({ nodeGroups: scaler.pools.map(groupOf) }),
        NodeGroupForNode({ node }: { node: NodeRef }) {
            const found = scaler.poolOf(node.providerID);
            return { nodeGroup: found && groupOf(found) };
        },
        NodeGroupTargetSize: (request: Id) => ({ targetSize: pool(request).size }),
        NodeGroupNodes: (request: Id) => ({ instances: pool(request).instances }),
        NodeGroupIncreaseSize(request: Resize) {
            pool(request).grow(request.delta);
            wake();
        },
        NodeGroupDecreaseTargetSize: (request: Resize) => pool(request).cancel(-request.delta),
        async NodeGroupDeleteNodes(request: Id & { nodes: NodeRef[] }) {
            await pool(request).remove(request.nodes.map((node) => node.providerID));
            wake();
        },
        NodeGroupTemplateNodeInfo(request: Id) {
            const { settings, model, goodZones } = pool(request);
            // Any other error would stop the autoscaler for all pools.
            if (!model) throw new UnimplementedError(`The flavor or the image of ${settings.name} is not known`);
            const node = templateOf(settings, model, goodZones[0]);
            return { nodeInfo: node, nodeBytes: node };
        },
    };
}
