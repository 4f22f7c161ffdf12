import type { z } from "zod";
import type { Infrastructure } from "../components";
import { awsSchema } from "../components/infrastructure/aws/schema";
import { localSchema } from "../components/infrastructure/local/schema";
import { openStackSchema } from "../components/infrastructure/openstack/schema";
import { sshSchema } from "../components/infrastructure/ssh/schema";

interface Kind {
    schema: z.ZodType;
    /** Loads the infrastructure's code only now, since a cloud's SDK is slow to load and may not be installed. */
    load(): new (name: string, args: never) => Infrastructure;
}

/* eslint-disable @typescript-eslint/no-require-imports */

/** What a stack file can name under `infrastructure`. */
export const INFRASTRUCTURES = {
    aws: { schema: awsSchema, load: () => require("../components/infrastructure/aws").AwsInfrastructure },
    local: { schema: localSchema, load: () => require("../components/infrastructure/local").LocalInfrastructure },
    openstack: {
        schema: openStackSchema,
        load: () => require("../components/infrastructure/openstack").OpenStackInfrastructure,
    },
    ssh: { schema: sshSchema, load: () => require("../components/infrastructure/ssh").SshInfrastructure },
} satisfies Record<string, Kind>;
