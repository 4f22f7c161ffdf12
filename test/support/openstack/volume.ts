/** A bound claim `name` and its volume `id-of-<name>`, as the Cinder driver would leave them. */
export function cinderVolume(name: string, persistentVolumeReclaimPolicy = "Delete") {
    const [accessModes, size] = [["ReadWriteOnce"], { storage: "1Gi" }];
    const driver = "cinder.csi.openstack.org";
    const volume = {
        accessModes,
        capacity: size,
        persistentVolumeReclaimPolicy,
        csi: { driver, volumeHandle: `id-of-${name}` },
        claimRef: { namespace: "default", name },
    };
    const claim = { accessModes, resources: { requests: size }, storageClassName: "", volumeName: name };
    const annotations = { "pv.kubernetes.io/provisioned-by": driver };
    return [
        { apiVersion: "v1", kind: "PersistentVolume", metadata: { name, annotations }, spec: volume },
        { apiVersion: "v1", kind: "PersistentVolumeClaim", metadata: { name }, spec: claim },
    ];
}
