// All that Pulumi tells the scaler.

/** Marks the ConfigMaps that each hold a pool's `PoolSettings`. */
export const SETTINGS_LABEL = "pulumi-kubeadm/nova-pool";
export const SETTINGS_KEY = "pool.json";
export const SOCKET = "/run/scaler/grpc.sock";
/** Holds the cluster's `Credentials`. */
export const CREDENTIALS_FILE = "/etc/scaler/credentials.json";

/** What the scaler fills into each server's user-data. */
export const BLANKS = { name: "@NOVA_NODE_NAME@", address: "@NOVA_ADDRESS@", token: "@NOVA_JOIN_TOKEN@" };

/** The cluster whose servers they are. */
export interface Owner {
    name: string;
    id: string;
}

/** In the variable `SCALER`, as JSON. */
export interface ScalerSettings {
    owner: Owner;
    tokenMinutes: number;
}

export interface PoolSettings {
    name: string;
    min: number;
    max: number;
    /** A name or an ID, like `image`. Both are looked up anew for each server, since clouds replace them. */
    size: string;
    image: string;
    /** Gzipped, in base64, and with `BLANKS`. */
    userData: string;
    labels: Record<string, string>;
    /** Which of the add-ons that give a Node further labels the cluster has. */
    labellers: { cloudController: boolean; storage: boolean };
    taints: string[];
    networkId: string;
    subnetId: string;
    securityGroupIds: string[];
    serverGroupIds: string[];
    zones: string[];
    rootVolume?: { sizeGb: number; type?: string };
    configDrive: boolean;
}
