export const KEEPER_NAMESPACE = "kube-system";

/** The ConfigMap of what must outlast a restart of the keeper. */
export const MEMORY_NAME = "pool-keeper";

/** On a drained Node of an elastic pool, has the keeper end its machine. */
export const REPLACE_ANNOTATION = "pulumi-kubeadm/replace";
