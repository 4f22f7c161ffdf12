export { SshInfrastructure } from "./infrastructure";
export type { SshInfrastructureArgs } from "./schema";
