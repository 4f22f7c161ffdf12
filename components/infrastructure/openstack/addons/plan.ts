import type * as pulumi from "@pulumi/pulumi";
import type { z } from "zod";
import { type DeepInput, DynamicResource } from "../../../engine/dynamic-resource";
import type { ChildOptions, ClusterPlan, ClusterSite } from "../../infrastructure";
import type { Ground } from "../ground";
import type { CredentialInputs, CredentialOutputs } from "../providers/credential";
import type { Trust, TrustInputs, TrustOutputs } from "../providers/trust";
import { CINDER_DRIVER, CinderCsi } from "./cinder";
import { OpenStackCloudController } from "./cloud-controller";
import type { CloudControllerSpec, credentialsSchema } from "./schema";

type Addons = Pick<ClusterSite, "createNodeAddons" | "createAddons" | "teardown">;
export type ClusterCredentials = z.input<typeof credentialsSchema>;

/** The add-ons that an infrastructure brings, set to its network, and what they need before the cluster exists. */
export function planAddons(
    plan: ClusterPlan,
    id: pulumi.Output<string>,
    ground: Ground,
    opts: ChildOptions,
): Addons & { prerequisites: pulumi.Resource[]; credentials(): ClusterCredentials } {
    const { enabled: hasController, ...controller } = ground.spec.cloudController;
    const { enabled: hasStorage, deleteVolumesOnDestroy, ...storage } = ground.spec.storage;
    // The controller finds load balancers by name, so two clusters of one name would take over each other's.
    const clusterName = id.apply((uuid) => `${plan.name}-${uuid.slice(0, 8)}`);

    const { cloud } = ground.survey.facts;
    const { authUrl, regionName } = cloud;
    const given = ground.spec.credentials;
    const trust = trustOf(plan.name, ground, opts);
    let made: DynamicResource<CredentialInputs, CredentialOutputs> | undefined;
    function credentials(): ClusterCredentials {
        if (given) return { regionName, ...trust, ...given };
        made ??= createCredential(plan.name, clusterName, { authUrl, ...trust }, ground, opts);
        return {
            ...{ authUrl: authUrl as pulumi.Output<string>, regionName, ...trust },
            applicationCredentialId: made.output("credentialId"),
            applicationCredentialSecret: made.output("secret"),
        };
    }
    ground.survey.addCluster(given && { regionName, caCert: cloud.caCert, insecure: cloud.insecure, ...given });

    const common = {
        kubernetesVersion: plan.kubernetesVersion,
        clusterName,
        credentials: hasController || hasStorage ? credentials() : {},
    };
    const controllerArgs = { ...common, ...controller, loadBalancer: loadBalancerOf(ground) };
    // Without a pod network, the driver's pods cannot start during this run.
    const storageArgs = { ...common, ...storage, metadata: controller.metadata, wait: plan.cni !== "none" };
    return {
        credentials,
        prerequisites: made ? [made] : [],
        teardown: { volumeDriver: CINDER_DRIVER, deleteVolumes: deleteVolumesOnDestroy },
        ...(hasController && {
            createNodeAddons: (addon) => [
                new OpenStackCloudController(`${plan.name}-openstack`, controllerArgs, addon),
            ],
        }),
        ...(hasStorage && { createAddons: (addon) => [new CinderCsi(`${plan.name}-cinder`, storageArgs, addon)] }),
    };
}

function trustOf(name: string, { spec, survey }: Ground, opts: ChildOptions): Pick<ClusterCredentials, keyof Trust> {
    const operators = survey.facts.cloud.apply(({ caCert, insecure }) => ({ caCert, insecure }));
    const kept = new DynamicResource<TrustInputs, TrustOutputs>("OpenstackTrust", name, { operators }, opts, [
        "founders",
    ]);
    const { caCert, insecure } = kept.output("founders");
    const given = spec.credentials?.caCert ?? spec.caCert;
    return given ? { caCert: given } : { caCert, insecure };
}

function createCredential(
    resourceName: string,
    name: pulumi.Input<string>,
    keystone: DeepInput<CredentialInputs["keystone"]>,
    ground: Ground,
    opts: ChildOptions,
): DynamicResource<CredentialInputs, CredentialOutputs> {
    const { selection } = ground.survey;
    return new DynamicResource<CredentialInputs, CredentialOutputs>(
        "OpenstackCredential",
        resourceName,
        { name, selection, keystone },
        { parent: opts.parent, dependsOn: ground.options(opts).dependsOn, additionalSecretOutputs: ["secret"] },
        ["credentialId", "secret"],
    );
}

function loadBalancerOf({ spec, survey, subnetId }: Ground): CloudControllerSpec["loadBalancer"] {
    const { api, externalNetwork, cloudController } = spec;
    const external = externalNetwork
        ? { floatingNetworkId: survey.facts.apply((facts) => facts.external?.id ?? externalNetwork) }
        : { internal: true };
    return {
        ...(api.loadBalancer === "none" ? { enabled: false } : { provider: api.loadBalancer }),
        subnetId,
        ...external,
        ...cloudController.loadBalancer,
    };
}
