#!/bin/bash
# Prints facts about this host, one a line, as NAME VALUE. It changes nothing.
export LC_ALL=C PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
state=/var/lib/pulumi-kubeadm

# each NAME: prints each line of its input as a fact.
each() { sed "s/^/$1 /"; }

for file in owner tenancy; do
  if [[ -e $state/$file ]]; then each $file <"$state/$file"; fi
done
find /etc/kubernetes/{kubelet.conf,manifests/*,pki/*} /var/lib/etcd/* /var/lib/kubelet/pki/* \
  /var/lib/rancher/{k3s,rke2}/agent /var/lib/k0s/pki -maxdepth 0 ! -name lost+found 2>/dev/null | each trace
# A reset empties these, so they must hold nothing of anyone else's.
find /var/log/{pods,containers,kubernetes}/* /var/lib/{cni,kubelet}/* /var/backups/pulumi-kubeadm/* \
  -maxdepth 0 ! -name lost+found 2>/dev/null | each leftover
if [[ $(podman ps --quiet 2>/dev/null) ]]; then echo "runtime podman"; fi
if [[ $(timeout 10 ctr --namespace default tasks list --quiet 2>/dev/null) ]]; then echo "runtime nerdctl"; fi
for service in docker crio; do
  if systemctl is-active -q $service.service 2>/dev/null; then echo "runtime $service"; fi
done
[[ -d /run/systemd/system ]] || echo "missing systemd"
for program in tar flock cmp findmnt ip ss; do
  command -v $program >/dev/null || echo "missing $program"
done
uname -m | each architecture
nproc | each cores
sed -n 's/^MemTotal: *\([0-9]*\).*/\1/p' /proc/meminfo | each memory
ip -o -4 address | sed 's|.* inet \([0-9.]*\).*|\1|' | each address
ss -Hltn | sed 's/.*:\([0-9][0-9]*\) .*/\1/' | each port
