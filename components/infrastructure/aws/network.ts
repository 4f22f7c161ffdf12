import { Eip } from "@pulumi/aws/ec2/eip";
import { InternetGateway } from "@pulumi/aws/ec2/internetGateway";
import { NatGateway } from "@pulumi/aws/ec2/natGateway";
import { Route } from "@pulumi/aws/ec2/route";
import { RouteTable } from "@pulumi/aws/ec2/routeTable";
import { RouteTableAssociation } from "@pulumi/aws/ec2/routeTableAssociation";
import { Subnet } from "@pulumi/aws/ec2/subnet";
import { Vpc } from "@pulumi/aws/ec2/vpc";
import { getAvailabilityZones } from "@pulumi/aws/getAvailabilityZones";
import * as pulumi from "@pulumi/pulumi";
import { prefixLength, subnetOf } from "../../schema/cidr";
import { InvalidArgumentsError } from "../../schema/problems";
import { nodeCidrOf, zonesOf } from "./schema";
import { after, type Scope, tagsOf } from "./scope";

export interface Network {
    vpcId: pulumi.Output<string>;
    privateSubnetIds: pulumi.Input<string>[];
    publicSubnetIds: pulumi.Input<string>[];
    /** Done when machines can reach the internet. */
    routes: pulumi.Resource[];
}

export const ANYWHERE = "0.0.0.0/0";

/** A zone's letter picks its ranges, so that adding a zone moves no other. The last eighth holds the public ones. */
export function rangesOf(vpcCidr: string, zone: string): { private: string; public: string } {
    const index = zone.charCodeAt(zone.length - 1) - "a".charCodeAt(0);
    const eighth = (range: string, which: number): string => subnetOf(range, prefixLength(range) + 3, which);
    return { private: eighth(vpcCidr, index), public: eighth(eighth(vpcCidr, 7), index) };
}

export function createNetwork(scope: Scope): Network {
    const { name, spec, opts } = scope;
    if (spec.vpc) return { ...spec.vpc, vpcId: pulumi.output(spec.vpc.id), routes: [] };

    const zones = zonesOf(spec);
    const cidrBlock = checkZones(scope, zones).then(() => nodeCidrOf(spec));
    const vpcId = new Vpc(name, { cidrBlock, enableDnsHostnames: true, tags: tagsOf(scope, name) }, opts).id;
    const routes: pulumi.Resource[] = [];

    const routeTable = (
        label: string,
        target: Partial<Record<"gatewayId" | "natGatewayId", pulumi.Output<string>>>,
    ): RouteTable => {
        const table = new RouteTable(label, { vpcId, tags: tagsOf(scope, label) }, opts);
        routes.push(new Route(label, { routeTableId: table.id, destinationCidrBlock: ANYWHERE, ...target }, opts));
        return table;
    };
    const subnet = (kind: "public" | "private", zone: string, table: RouteTable): Subnet => {
        const label = `${name}-${kind}-${zone}`;
        const tags = {
            ...tagsOf(scope, label),
            [`kubernetes.io/role/${kind === "public" ? "elb" : "internal-elb"}`]: "1",
        };
        const range = rangesOf(nodeCidrOf(spec), zone)[kind];
        const made = new Subnet(label, { vpcId, availabilityZone: zone, cidrBlock: range, tags }, opts);
        routes.push(new RouteTableAssociation(label, { subnetId: made.id, routeTableId: table.id }, opts));
        return made;
    };

    const gateway = new InternetGateway(name, { vpcId, tags: tagsOf(scope, name) }, opts);
    const publicTable = routeTable(`${name}-public`, { gatewayId: gateway.id });
    const publicSubnets = zones.map((zone) => subnet("public", zone, publicTable));

    const natGateways = publicSubnets.slice(0, spec.natGateways === "single" ? 1 : undefined).map(({ id }, index) => {
        const label = `${name}-${zones[index]}`;
        const tags = tagsOf(scope, label);
        const address = new Eip(label, { domain: "vpc", tags }, after(scope, gateway));
        return new NatGateway(label, { allocationId: address.id, subnetId: id, tags }, opts);
    });
    const privateSubnets = zones.map((zone, index) => {
        const natGatewayId = (natGateways[index] ?? natGateways[0])?.id;
        return subnet("private", zone, routeTable(`${name}-private-${zone}`, { natGatewayId }));
    });

    const ids = (subnets: Subnet[]): pulumi.Output<string>[] => subnets.map(({ id }) => id);
    return { vpcId, privateSubnetIds: ids(privateSubnets), publicSubnetIds: ids(publicSubnets), routes };
}

/** Not every region has the zones a, b and c. */
async function checkZones({ name, opts: { provider } }: Scope, zones: string[]): Promise<void> {
    const { names } = await getAvailabilityZones({}, { provider });
    const missing = zones.filter((zone) => !names.includes(zone));
    if (missing.length === 0) return;
    const message = `there is no ${missing.join(" or ")}; choose among ${names.join(", ")}`;
    throw new InvalidArgumentsError(`AwsInfrastructure "${name}"`, [{ path: ["zones"], message }]);
}
