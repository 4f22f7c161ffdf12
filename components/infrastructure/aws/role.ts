import { InstanceProfile } from "@pulumi/aws/iam/instanceProfile";
import { Role } from "@pulumi/aws/iam/role";
import { RolePolicy } from "@pulumi/aws/iam/rolePolicy";
import { RolePolicyAttachment } from "@pulumi/aws/iam/rolePolicyAttachment";
import * as pulumi from "@pulumi/pulumi";
import { type ClusterNames, partitionOf } from "./names";
import type { Statement } from "./policies";
import { after, type Scope, tagsOf } from "./scope";

type Policy = (names: ClusterNames, region: string) => Statement[];

const document = (Statement: object[]): string => JSON.stringify({ Version: "2012-10-17", Statement });

/** An IAM role for machines. */
export class MachineRole {
    /** Known once the role has its rights, so that no machine starts without them. */
    readonly profile: pulumi.Output<string>;
    readonly #role: Role;

    constructor(
        private readonly scope: Scope,
        private readonly names: pulumi.Output<ClusterNames>,
        private readonly label: string,
        policy: Policy,
        policyArns: string[],
    ) {
        const resourceName = `${scope.name}-${label}`;
        const common = { name: pulumi.interpolate`${names.prefix}-${label}`, tags: tagsOf(scope, resourceName) };
        const Principal = { Service: `ec2.${partitionOf(scope.spec.region).domain}` };
        const assumeRolePolicy = document([{ Effect: "Allow", Action: "sts:AssumeRole", Principal }]);
        this.#role = new Role(resourceName, { ...common, assumeRolePolicy }, scope.opts);

        const role = this.#role.name;
        const rights = [
            this.grant("cluster", policy),
            ...[...new Set(policyArns)].map(
                (policyArn) =>
                    new RolePolicyAttachment(
                        `${resourceName}-${policyArn.replaceAll("::", ":")}`,
                        { role, policyArn },
                        scope.opts,
                    ),
            ),
        ];
        this.profile = new InstanceProfile(resourceName, { ...common, role }, after(scope, ...rights)).name;
    }

    grant(name: string, policy: Policy): pulumi.Resource {
        const { scope, label } = this;
        const text = this.names.apply((names) => document(policy(names, scope.spec.region)));
        return new RolePolicy(
            `${scope.name}-${label}-${name}`,
            { name, role: this.#role.name, policy: text },
            scope.opts,
        );
    }
}
