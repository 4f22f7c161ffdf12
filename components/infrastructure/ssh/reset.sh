#!/bin/bash
# Gives this host back: ends its node, deletes the cluster's keys and data, and restores the files that were replaced.
# It drains nothing and tells the cluster nothing. It is safe to run again after a failure.
set -euo pipefail
export LC_ALL=C PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
state=/var/lib/pulumi-kubeadm
[[ -e $state/before.sh ]] || { echo "This host is no node of pulumi-kubeadm, or you are not root." >&2; exit 1; }
# shellcheck source=/dev/null
. "$state/before.sh"

# empty FOLDER...: each may be a disk of its own.
empty() {
  local folder
  for folder; do
    [[ ! -d $folder ]] || find "$folder/" -xdev -mindepth 1 ! -name lost+found -delete
  done
}

stop_node() {
  local unit
  for unit in kubelet kubelet-certificate-approver pulumi-kubeadm@{back-up,renew-certificates}.timer; do
    systemctl disable -q --now "$unit" 2>/dev/null || true
  done
  # Without its kubeconfigs, kubeadm neither waits for an API nor changes etcd's membership.
  empty /etc/kubernetes
  if [[ -e $state/enrolled || -e $state/enrolling ]]; then
    timeout 30 kubeadm reset phase cleanup-node --cri-socket unix:///run/containerd/containerd.sock || true
  fi
  # kubeadm only warns of a pod that is slow to stop.
  remove_all tasks --force
  remove_all containers
  systemctl stop kubepods.slice 2>/dev/null || true
}

# remove_all KIND [OPTION]: removes containerd's objects of that kind that belong to Kubernetes.
remove_all() {
  local ctr=(timeout 120 ctr --namespace k8s.io "$1")
  systemctl is-active -q containerd.service || return 0
  "${ctr[@]}" list --quiet | xargs -r "${ctr[@]}" delete "${@:2}" || true
}

# What is mounted under the kubelet's folder may be someone's volume, which must not be emptied with it.
pod_mounts() {
  findmnt -rno TARGET | grep -e "^$(realpath -m /var/lib/kubelet)/" -e '^/run/netns/cni-' \
    -e '^/run/containerd/io.containerd.grpc.v1.cri/' -e '^/run/containerd/[^/]*/k8s.io/' | sort -r || true
}

delete_data() {
  local mount
  empty /var/lib/etcd /var/backups/pulumi-kubeadm /var/lib/cni /var/log/{pods,containers,kubernetes}
  pod_mounts | while read -r mount; do umount --lazy "$(printf %b "$mount")" || true; done
  [[ ! $(pod_mounts) ]] || { echo "Could not unmount $(pod_mounts)" >&2; exit 1; }
  empty /var/lib/kubelet
  rm -f /run/netns/cni-*
}

restore_network() {
  local tool rules link
  for tool in iptables ip6tables; do
    rules=$($tool-save 2>/dev/null) || continue
    grep -vE 'KUBE-|CNI-|FLANNEL-|CILIUM_|cali[-:]|BLOCK-METADATA' <<<"$rules" | $tool-restore --wait || true
  done
  for link in cni0 flannel.1 cilium_{host,vxlan} vxlan.calico kube-ipvs0; do ip link delete "$link" 2>/dev/null || true; done
  sysctl -q -w "net.ipv4.ip_forward=$IP_FORWARD"
}

# The admin's keys go. Those that were there before, or were added by hand since, stay.
revoke_admin_keys() {
  local kept
  [[ -e $1 && -e $state/admin-keys ]] || return 0
  kept=$(grep -vxF -f <(grep -vxF -f <(cat "$state/originals$1" 2>/dev/null) "$state/admin-keys") "$1" || true)
  echo "$kept" >"$1"
}

restore_files() {
  local path
  while IFS= read -r path; do
    if [[ $path == */.ssh/authorized_keys ]]; then
      revoke_admin_keys "$path"
    elif [[ -e $state/originals$path || -L $state/originals$path ]]; then
      mkdir -p "${path%/*}/"
      cp -aT --remove-destination "$state/originals$path" "$path"
    elif [[ $path != "$state"/* ]]; then
      rm -f "$path"
    fi
  done <"$state/touched"
  empty /etc/kubernetes /etc/cni
  tar -xpf "$state/folders.tar" -C /
  sort -ru "$state/new-folders" | xargs -r -d '\n' rmdir 2>/dev/null || true
  if grep -q 'pulumi-kubeadm\.crt$' "$state/touched"; then update-ca-trust 2>/dev/null || update-ca-certificates --fresh; fi
}

stop_node
delete_data
restore_network
systemctl disable -q --now containerd.service 2>/dev/null || true
restore_files
rm -f "$state/proxy.env"
systemctl daemon-reload
[[ $CONTAINERD_ENABLED != enabled ]] || systemctl enable -q containerd.service
[[ $CONTAINERD_ACTIVE != active ]] || systemctl start containerd.service
[[ $SWAP_TARGET == masked ]] || systemctl unmask -q swap.target
[[ $SWAP_TARGET == masked || ! $SWAP_IN_USE ]] || swapon -a || true
rm -rf "$state" /var/log/pulumi-kubeadm.log /usr/local/sbin/pulumi-kubeadm-reset
