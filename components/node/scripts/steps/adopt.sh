# shellcheck shell=bash
# Notes how a host was before it became a node, so that it can be given back.
if [[ ! -e $STATE/before.sh ]]; then
  mkdir -p "$STATE/originals"
  touch "$STATE/touched"
  remember /usr/local/bin/kube{adm,let,ctl} /etc/selinux/config

  # kubeadm, the kubelet and the pod network write to these folders themselves.
  for folder in /etc/{kubernetes,cni} /var/lib/{etcd,kubelet,cni} /var/backups/pulumi-kubeadm /var/log/{pods,containers,kubernetes}; do
    [[ -e $folder ]] || echo "$folder"
  done >>"$STATE/new-folders"
  tar -cf "$STATE/folders.tar" --ignore-failed-read -C / etc/kubernetes/. etc/cni/.

  cat >"$STATE/before.new" <<END
CONTAINERD_ENABLED='$(systemctl is-enabled containerd.service || true)'
CONTAINERD_ACTIVE='$(systemctl is-active containerd.service || true)'
SWAP_TARGET='$(systemctl is-enabled swap.target || true)'
SWAP_IN_USE='$(in_container || sed -n '2s/.*/yes/p' /proc/swaps)'
IP_FORWARD='$(</proc/sys/net/ipv4/ip_forward)'
END
  mv "$STATE/before.new" "$STATE/before.sh"
fi
install -D -m 700 "$STAGED$RESET_COMMAND" "$RESET_COMMAND"
echo "$TENANCY" >"$STATE/tenancy"
