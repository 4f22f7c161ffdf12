# shellcheck shell=bash
# Brings new settings or a new version to the static pods, and restarts those that they change.
roll_back || echo "The previous settings do not work. Trying the new ones."
ensure_images
place /etc/kubernetes/config

# The API server picks up a new certificate without a restart.
if ! cmp -s {"$STAGED",}/etc/kubernetes/api-names; then
  rm -f /etc/kubernetes/pki/apiserver.{crt,key}
  kubeadm init phase certs apiserver --config "$KUBEADM_CONFIG"
  place /etc/kubernetes/api-names
fi

# kubeadm writes only to the live folder, so it is shown a copy in that place.
drafts=$BUNDLE/manifests
cp -a "$MANIFESTS" "$drafts"
[[ -e $drafts/etcd.yaml ]] || REWRITE_ETCD=true
# shellcheck disable=SC2016
draft() { unshare --mount sh -c 'mount --bind "$0" /etc/kubernetes/manifests && exec "$@"' "$drafts" kubeadm init phase "$@" --config "$KUBEADM_CONFIG"; }
draft control-plane all
[[ $REWRITE_ETCD == false ]] || draft etcd local

mapfile -t stale < <(differing "$drafts")
if ((${#stale[@]} > 0)); then
  try_manifests "$drafts" "${stale[@]}"
  # The kubelet has backed off from its API server for up to a minute, and an upgrade's drain would wait for that.
  [[ /usr/local/bin/kubelet -ef /opt/kubernetes/$KUBERNETES_VERSION/kubelet ]] || systemctl restart kubelet.service
fi

publish_settings
for file in /etc/kubernetes/config/*/*; do
  [[ -e $STAGED$file ]] || rm "$file"
done
