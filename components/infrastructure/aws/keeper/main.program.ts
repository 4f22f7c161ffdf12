import { runKeeper } from "../../../keeper";
import { autoScaling } from "./auto-scaling";

// As a container's first process it would ignore the signal.
process.on("SIGTERM", () => process.exit());

const { AWS_REGION: region = "", AUTO_SCALING_URL: url = "", METADATA_URL: metadataUrl = "" } = process.env;
void runKeeper(autoScaling({ region, url, metadataUrl, groupPrefix: process.env.GROUP_PREFIX ?? "" }));
