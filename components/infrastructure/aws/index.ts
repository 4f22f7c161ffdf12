export { AwsCloudController, type AwsCloudControllerArgs } from "./cloud-controller";
export { EbsCsi, type EbsCsiArgs } from "./ebs-csi";
export { AwsInfrastructure } from "./infrastructure";
export type { AwsInfrastructureArgs } from "./schema";
