import { parseTaint } from "../../../kubernetes/marks";
import type { Model } from "./launch";
import type { PoolSettings } from "./settings";

/** What the system leaves to pods. */
const USABLE = { memory: 0.92, disk: 0.8 };
const KUBELET_MAX_PODS = 110;

/** The Node that a new server would become, by which the autoscaler judges a pool that has none. */
export function templateOf(pool: PoolSettings, { flavor, image, onlyZone }: Model, zone = onlyZone): object {
    const name = `${pool.name}-template`;
    const resources = {
        cpu: { amount: `${flavor.vcpus}` },
        memory: { amount: `${Math.floor(flavor.ram * USABLE.memory)}Mi` },
        "ephemeral-storage": { amount: `${Math.floor((pool.rootVolume?.sizeGb ?? flavor.disk) * USABLE.disk)}Gi` },
        pods: { amount: `${KUBELET_MAX_PODS}` },
    };
    const { cloudController, storage } = pool.labellers;
    const labels = {
        "kubernetes.io/hostname": name,
        "kubernetes.io/os": "linux",
        "kubernetes.io/arch": /^(?:aarch|arm)64$/.test(image.hw_architecture ?? image.architecture ?? "")
            ? "arm64"
            : "amd64",
        ...(cloudController && { "node.kubernetes.io/instance-type": flavor.name }),
        ...(cloudController && zone && { "topology.kubernetes.io/zone": zone }),
        // A pod with a volume asks for this one.
        ...(storage && zone && { "topology.cinder.csi.openstack.org/zone": zone }),
        ...pool.labels,
    };
    return {
        metadata: { name, labels },
        spec: { taints: pool.taints.map(parseTaint) },
        status: { capacity: resources, allocatable: resources, conditions: [{ type: "Ready", status: "True" }] },
    };
}
