export { CinderCsi, type CinderCsiArgs } from "./addons/cinder";
export { OpenStackCloudController, type OpenStackCloudControllerArgs } from "./addons/cloud-controller";
export { OpenStackInfrastructure } from "./infrastructure";
export type { OpenStackInfrastructureArgs } from "./schema";
