export const NAMESPACE = "telemetry-aware-scheduling";
export const TAS_SERVICE = "tas";
export const TAS_PORT = 9001;
export const ADAPTER = "tas-prometheus-adapter";

export const POLICY_GROUP = "telemetry.intel.com";
export const POLICY_VERSION = "v1alpha1";
export const POLICY_KIND = "TASPolicy";
export const POLICY_PLURAL = "taspolicies";

/** The pod label that names a pod's policy. */
export const POLICY_LABEL = "telemetry-policy";
/** The scheduler calls TAS for the pods that name this resource. */
export const TELEMETRY_RESOURCE = "telemetry/scheduling";

export function hostOf(service: string): string {
    return `${service}.${NAMESPACE}.svc`;
}
