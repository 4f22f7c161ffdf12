# shellcheck shell=bash
# Lets this API server leave the load balancer in good order. It comes back when the kubelet does.
systemctl stop kubelet.service
process_of kube-apiserver | xargs -r kill || true
await 60 has_stopped kube-apiserver
