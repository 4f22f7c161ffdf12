import assert from "node:assert/strict";
import { type ChildProcess, spawn } from "node:child_process";
import { join } from "node:path";
import { waitFor } from "../../../components/engine/wait";
import { cachePath } from "../../../components/infrastructure/local/system/files";
import type { ScaledGroup } from "../autoscaler";

export const PORT = 5555;
export const REGION = "eu-west-1";

/**
 * moto, for a scenario whose prepare script has run prepare.sh. That is enough for a preview in any region:
 *
 *     const cloud = await AwsCloud.start();
 *     Object.assign(project.env, cloud.env);
 *
 * For instances that boot, add a `DataPlane`.
 */
export class AwsCloud {
    /** Points the AWS provider at this cloud, and away from whatever account the developer has. */
    readonly env = {
        ...Object.fromEntries(
            Object.keys(process.env).flatMap((name) => (name.startsWith("AWS_") ? [[name, undefined]] : [])),
        ),
        AWS_ENDPOINT_URL: `http://127.0.0.1:${PORT}`,
        AWS_ACCESS_KEY_ID: "test",
        AWS_SECRET_ACCESS_KEY: "test",
        AWS_CONFIG_FILE: "/dev/null",
        AWS_SHARED_CREDENTIALS_FILE: "/dev/null",
        AWS_EC2_METADATA_DISABLED: "true",
    };
    #server: ChildProcess;

    static async start() {
        const cloud = new AwsCloud();
        const [python, script] = [cachePath("aws", "moto/bin/python"), join(__dirname, "server.py")];
        cloud.#server = spawn(python, [script, String(PORT)], {
            env: cloud.env,
            stdio: ["ignore", "ignore", "inherit"],
        });
        await waitFor("moto", 300, () => cloud.machines());
        return cloud;
    }

    stop() {
        this.#server.kill();
    }

    /** A call of boto3, such as `call("ec2", "describe_vpcs")`. */
    call(service: string, action: string, parameters: object = {}) {
        return this.command("call", { service, action, parameters });
    }

    /** The running instances and the network load balancers. */
    machines() {
        return this.command("machines");
    }

    /** `faults` lists what AWS would have refused, and `roleCalls` what instances have called. */
    record() {
        return this.command("record");
    }

    scaledGroup(pool: string): ScaledGroup {
        const call = (action: string, parameters?: object) => this.call("autoscaling", action, parameters);
        const find = async () =>
            (await call("describe_auto_scaling_groups")).AutoScalingGroups.find((group) =>
                group.AutoScalingGroupName.endsWith(`-${pool}`),
            );
        return {
            pool,
            bounds: () => find().then((it) => ({ min: it.MinSize, max: it.MaxSize, size: it.DesiredCapacity })),
            grow: async (DesiredCapacity) =>
                call("set_desired_capacity", {
                    AutoScalingGroupName: (await find()).AutoScalingGroupName,
                    DesiredCapacity,
                }),
            remove: (providerId) =>
                call("terminate_instance_in_auto_scaling_group", {
                    InstanceId: providerId.split("/").at(-1),
                    ShouldDecrementDesiredCapacity: true,
                }),
        };
    }

    publishNewerImage() {
        return this.command("publish", { day: 2 });
    }

    /** The kinds of thing that exist, besides what a new account has. */
    async leftovers() {
        const defaultVpc = (await this.call("ec2", "describe_vpcs")).Vpcs.find((vpc) => vpc.IsDefault).VpcId;
        const kinds = [
            ["ec2", "vpcs", "Vpcs"],
            ["ec2", "subnets", "Subnets"],
            ["ec2", "security_groups", "SecurityGroups"],
            ["ec2", "internet_gateways", "InternetGateways"],
            ["ec2", "nat_gateways", "NatGateways"],
            ["ec2", "addresses", "Addresses"],
            ["ec2", "launch_templates", "LaunchTemplates"],
            ["elb", "load_balancers", "LoadBalancerDescriptions"],
            ["elbv2", "load_balancers", "LoadBalancers"],
            ["elbv2", "target_groups", "TargetGroups"],
            ["autoscaling", "auto_scaling_groups", "AutoScalingGroups"],
            ["ssm", "parameters", "Parameters"],
            ["iam", "roles", "Roles"],
            ["iam", "instance_profiles", "InstanceProfiles"],
        ];
        // moto keeps the default security group of a deleted VPC.
        const isOurs = (item) => item.VpcId !== defaultVpc && item.State !== "deleted" && item.GroupName !== "default";
        const found = (await this.machines()).instances.length > 0 ? ["Instances"] : [];
        for (const [service, what, key] of kinds) {
            const reply = await this.call(service, `${service === "iam" ? "list" : "describe"}_${what}`);
            if (reply[key].some(isOurs)) found.push(key);
        }
        return found;
    }

    private async command(name: string, body: object = {}) {
        const request = { method: "POST", body: JSON.stringify({ region: REGION, ...body }) };
        const response = await fetch(`http://127.0.0.1:${PORT}/test/${name}`, request);
        assert.ok(response.ok, `${name} ${JSON.stringify(body)} failed`);
        return response.json();
    }
}
