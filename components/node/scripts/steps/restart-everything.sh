# shellcheck shell=bash
# A new kubelet would restart all static pods at once, so it starts while they are stopped in good order.
place /etc/kubernetes/kubelet.conf.d
cp -a "$MANIFESTS" "$BUNDLE/manifests"
WHILE_STOPPED="systemctl restart kubelet.service"
try_manifests "$BUNDLE/manifests" "${COMPONENTS[@]}"
