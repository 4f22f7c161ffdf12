# shellcheck shell=bash
# Restarts the kubelet and waits until it is healthy. Its pods keep running.
place /etc/kubernetes/kubelet.conf.d
systemctl restart kubelet.service
for _ in {1..150}; do
  if curl -fs --noproxy '*' --max-time 2 -o /dev/null http://127.0.0.1:10248/healthz; then exit; fi
  sleep 0.2
done
kubelet_errors
fail "The kubelet did not become healthy."
