# shellcheck shell=bash
# Has kubeadm do what a new version asks of this node and, after the last control plane, of CoreDNS and kube-proxy.
# The static pods have been replaced already, in a way that clients do not notice.
kubeadm=/opt/kubernetes/$KUBERNETES_VERSION/kubeadm
if [[ -e /etc/kubernetes/manifests/kube-apiserver.yaml ]]; then
  "$kubeadm" upgrade apply "v$KUBERNETES_VERSION" --yes --skip-phases preflight,control-plane
else
  "$kubeadm" upgrade node --skip-phases preflight
fi
activate_kubernetes
