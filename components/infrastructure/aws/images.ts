import { getAmi, type GetAmiArgs } from "@pulumi/aws/ec2/getAmi";
import * as pulumi from "@pulumi/pulumi";
import { RunError } from "@pulumi/pulumi/errors";
import { architectureOf, IMAGE_RULE, isAmiId, OPERATING_SYSTEMS } from "./catalogue";

export interface Image {
    id: string;
    rootDevice: string;
}

/** An image, or why there is none. */
export type Lookup = Partial<Image> & { failure?: string };

/** Finds images, each once. */
export class Images {
    readonly #found = new Map<string, Promise<Lookup>>();

    constructor(private readonly provider: pulumi.ProviderResource) {}

    /** An ID is taken as it is, so that machines outlive the withdrawal of their image. */
    idOf(image: pulumi.Input<string>, size: pulumi.Input<string>): pulumi.Output<string> {
        return pulumi
            .output(image)
            .apply((name) => (isAmiId(name) ? pulumi.output(name) : this.find(name, size).apply(demandId)));
    }

    find(image: pulumi.Input<string>, size: pulumi.Input<string>): pulumi.Output<Lookup> {
        return pulumi.all([image, size]).apply(([name, instanceType]) => {
            const query = queryFor(name, instanceType);
            const key = JSON.stringify(query);
            if (!this.#found.has(key)) this.#found.set(key, this.#lookUp(`${name} for ${instanceType}`, query));
            return this.#found.get(key) as Promise<Lookup>;
        });
    }

    #lookUp(what: string, query: GetAmiArgs): Promise<Lookup> {
        return getAmi({ ...query, includeDeprecated: true }, { provider: this.provider }).then(
            (ami) => ({ id: ami.imageId, rootDevice: ami.rootDeviceName }),
            (error: Error) => ({ failure: `Could not find the image ${what}: ${error.message}` }),
        );
    }
}

function demandId({ id, failure }: Lookup): string {
    if (id === undefined) throw new RunError(failure ?? "The image has no ID.");
    return id;
}

function queryFor(image: string, instanceType: string): GetAmiArgs {
    if (isAmiId(image)) return { filters: [{ name: "image-id", values: [image] }] };
    const system = OPERATING_SYSTEMS[image];
    if (!system) throw new RunError(`The image "${image}" ${IMAGE_RULE}.`);
    const values = [system.pattern(architectureOf(instanceType))];
    return { owners: [system.owner], filters: [{ name: "name", values }], mostRecent: true };
}
