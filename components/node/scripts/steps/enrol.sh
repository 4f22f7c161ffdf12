# shellcheck shell=bash
# Runs kubeadm init or join, once.
if [[ -e $STATE/enrolled ]]; then
  grep -q " $SETTINGS_DIGEST" "$STATE/enrolled" && outcome="already enrolled" || outcome="enrolled with other settings"
  report "$outcome"
  exit
fi
activate_kubernetes
echo "$KUBEADM_VERB $SETTINGS_DIGEST" >"$STATE/enrolling"
place /etc/kubernetes /etc/cni
systemctl enable -q --no-reload kubelet.service
${BEFORE_KUBEADM:-}

# From 1.35 kubeadm refuses cgroup v1, although the kubelet has been told to accept it.
options=(--config /etc/kubernetes/kubeadm.yaml "${KUBEADM_OPTIONS[@]}")
[[ -e /sys/fs/cgroup/cgroup.controllers ]] || options+=(--ignore-preflight-errors SystemVerification)
[[ ! -e $STATE/restored ]] || options+=(--ignore-preflight-errors DirAvailable--var-lib-etcd)

if ! { kubeadm "$KUBEADM_VERB" "${options[@]}" && ${AFTER_KUBEADM:-true}; } 2>"$BUNDLE/errors"; then
  kubelet_errors
  control_plane_errors
  fail "$(<"$BUNDLE/errors")"
fi
cat "$BUNDLE/errors"
mv "$STATE/enrolling" "$STATE/enrolled"
rm -f /etc/kubernetes/{kubeadm.yaml,control-plane.yaml,discovery.conf}
