# shellcheck shell=bash
# What a control plane has kubeadm do. The version being installed goes first on the PATH, since it may not be active yet.
PATH=/opt/kubernetes/$KUBERNETES_VERSION:$PATH
KUBEADM_CONFIG=$STAGED/etc/kubernetes/control-plane.yaml

# Tells the cluster of this node's settings, which are what kubeadm builds a joining control plane from.
publish_settings() {
  [[ -e /etc/kubernetes/admin.conf ]] || kubeadm init phase kubeconfig admin --config "$KUBEADM_CONFIG"
  # Under its usual name kubeadm would aim it at this machine, whose API server may not exist yet.
  cp /etc/kubernetes/admin.conf "$BUNDLE"
  kubeadm init phase upload-config kubeadm --config "$KUBEADM_CONFIG" --kubeconfig "$BUNDLE/admin.conf"
}

# One kubeadm makes only five requests a second, so each add-on gets its own.
install_addons() { printf '%s\n' coredns kube-proxy | xargs -P 2 -I {} kubeadm init phase addon {} --config "$KUBEADM_CONFIG"; }

# A joining kubelet would ask its own API server for a certificate before that is up, and then back off for seconds.
issue_kubelet_certificate() {
  local data pki=/var/lib/kubelet/pki
  kubeadm init phase kubeconfig kubelet --config "$KUBEADM_CONFIG" --kubeconfig-dir "$BUNDLE"
  awk '/client-(certificate|key)-data/ { print $2 }' "$BUNDLE/kubelet.conf" |
    while read -r data; do base64 -d <<<"$data"; done | write $pki/kubelet-client-first.pem 600
  # The kubelet renews it only if this is a link.
  ln -sf $pki/kubelet-client-{first,current}.pem
}

prepare_join() {
  publish_settings
  issue_kubelet_certificate
}

# Pulls the control plane's images, unless the host has them all.
ensure_images() {
  local image
  for image in $(kubeadm config images list --config "$KUBEADM_CONFIG"); do
    [[ $(ctr -n k8s.io images list -q "name==$image") ]] || { kubeadm config images pull --config "$KUBEADM_CONFIG"; return; }
  done
}
