# shellcheck shell=bash
# kubeadm cannot resume, so what a failed init or join left is cleared. The node has served nobody yet.
if [[ -e $STATE/enrolling ]]; then
  kubeadm reset phase cleanup-node --cri-socket unix:///run/containerd/containerd.sock
  rm -rf /var/lib/etcd/member "$STATE/restored"
fi
