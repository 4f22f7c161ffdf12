# shellcheck shell=bash
# A machine is one node of one cluster. Nothing is changed on any other.
if [[ -e $STATE/owner ]]; then
  [[ $(<"$STATE/owner") == "$OWNER" ]] || fail "This machine is already $(<"$STATE/owner"), so it cannot be $OWNER."
elif [[ -e /etc/kubernetes/kubelet.conf || -d /var/lib/etcd/member ]]; then
  fail "This machine belongs to another Kubernetes cluster. If that one is done with it, run kubeadm reset on it."
fi
echo "$OWNER" | write "$STATE/owner"
