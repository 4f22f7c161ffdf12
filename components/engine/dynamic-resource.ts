import * as pulumi from "@pulumi/pulumi";

/** `T`, with any part of it allowed to be a Pulumi input. */
export type DeepInput<T> = pulumi.Input<T> | (T extends object ? { [K in keyof T]: DeepInput<T[K]> } : never);

/**
 * A dynamic resource whose provider is the package's export `providers/<kind in kebab case>`.
 *
 * `pulumi.dynamic.Resource` would copy the provider's code into the state of every resource, so that each release
 * of this library showed as a diff and a faulty delete could never be fixed. Here the state holds only its name.
 */
export class DynamicResource<Inputs extends object, Outputs extends object = object> extends pulumi.CustomResource {
    constructor(
        kind: string,
        name: string,
        inputs: { [K in keyof Inputs]: DeepInput<Inputs[K]> },
        opts: pulumi.CustomResourceOptions,
        outputs: (keyof Outputs & string)[] = [],
    ) {
        const module = `pulumi-kubeadm/providers/${kind.replace(/\B(?=[A-Z])/g, "-").toLowerCase()}`;
        const __provider = `exports.handler = () => require("module").createRequire(process.cwd() + "/")("${module}").provider`;
        const placeholders = Object.fromEntries(outputs.map((key) => [key, undefined]));
        super(`pulumi-nodejs:dynamic/kubeadm:${kind}`, name, { ...placeholders, ...inputs, __provider }, opts);
    }

    /** One of the outputs named to the constructor. It is unknown while previewing any change to this resource. */
    output<K extends keyof Outputs>(key: K): pulumi.Output<Outputs[K]> {
        return Reflect.get(this, key) as pulumi.Output<Outputs[K]>;
    }
}
