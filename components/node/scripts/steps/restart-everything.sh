# shellcheck shell=bash
# A new kubelet would restart all static pods at once, so it starts while they are stopped in good order.
settings=/etc/kubernetes/kubelet.conf.d
working_kubelet=$(readlink "/proc/$(systemctl show -P MainPID kubelet.service)/exe" || true)
cp -a $settings "$BUNDLE/working-settings"
cp -a "$MANIFESTS" "$BUNDLE/manifests"

switch_kubelet() {
  WHILE_STOPPED=restore_kubelet
  place $settings
  systemctl restart kubelet.service
  await 30 local_curl -f -o /dev/null http://127.0.0.1:10248/healthz || { echo "The new kubelet did not become healthy."; return 1; }
}

# Part of any rollback: without a kubelet there is no API, and without the API no later run could bring better settings.
restore_kubelet() {
  kubelet_errors
  cp -aT "$BUNDLE/working-settings" $settings
  [[ ! $working_kubelet ]] || ln -sf "$working_kubelet" /usr/local/bin/kubelet
  systemctl restart kubelet.service
}

WHILE_STOPPED=switch_kubelet
try_manifests "$BUNDLE/manifests" "${COMPONENTS[@]}"
