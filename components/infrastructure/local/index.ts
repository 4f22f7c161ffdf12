export { ensureImage, type HostImage, hostImage } from "./hosts";
export { LocalInfrastructure } from "./infrastructure";
export type { LocalInfrastructureArgs } from "./schema";
