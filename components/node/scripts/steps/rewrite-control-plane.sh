# shellcheck shell=bash
# Rewrites the static pods, and reports the components that the kubelet will restart.
config=$STAGED/etc/kubernetes/kubeadm.yaml
pki=/etc/kubernetes/pki
place /etc/kubernetes/config

# The API server picks up a new certificate without a restart.
if ! cmp -s {"$STAGED",}/etc/kubernetes/api-names; then
  rm -f "$pki"/apiserver.{crt,key}
  kubeadm init phase certs apiserver --config "$config"
  place /etc/kubernetes/api-names
fi

cp -r /etc/kubernetes/manifests "$BUNDLE/before"
kubeadm init phase control-plane all --config "$config"
if [[ $REWRITE_ETCD == true ]]; then kubeadm init phase etcd local --config "$config"; fi
for component in etcd kube-{apiserver,controller-manager,scheduler}; do
  cmp -s {"$BUNDLE/before",/etc/kubernetes/manifests}/"$component.yaml" || report "$component"
done
