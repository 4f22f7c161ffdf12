#!/bin/bash
# boot.sh HOSTNAME LAYERS NODE_CIDR MACHINE_ADDRESS: PID 1 of a host's new namespaces, started in the host's folder.
# It mounts the host's root and becomes its systemd. The mounts go when the host does.
set -euo pipefail
hostname=$1 layers=$2 node_cidr=$3 machine_address=$4
umask 022

mount -t overlay -o "lowerdir=$layers,upperdir=upper,workdir=work" overlay root
# Both hold overlay mounts of their own, which cannot be stacked on this one.
mount --bind containerd root/var/lib/containerd
mount --bind kubelet root/var/lib/kubelet
cd root
mount -t tmpfs -o mode=755 tmpfs run
# A soft reboot would unmount those two, and nothing inside the host could mount them again.
for name in containerd kubelet; do
  install -D -m 644 /dev/stdin "run/systemd/system/var-lib-$name.mount.d/keep.conf" <<<$'[Unit]\nDefaultDependencies=no'
done

mount -t tmpfs -o mode=755 tmpfs dev
cp -a /dev/{null,zero,full,random,urandom,tty} dev/
mkdir dev/{pts,shm}
mount -t devpts -o newinstance,ptmxmode=666,mode=620,gid=5 devpts dev/pts
ln -s pts/ptmx dev/ptmx
ln -s null dev/kmsg

# The kernel is shared, so only the host's own sysctls, those of its network, are writable.
mount -t proc proc proc
echo "$hostname" >proc/sys/kernel/hostname
mount --bind proc/sys/net proc/sys/net
mount --rbind proc/sys proc/sys
mount -o remount,bind,ro proc/sys
# The kubelet insists on these machine-wide values, and gets plain files.
for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
  kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
  key=${setting%=*}
  [ -e "proc/sys/$key" ] || continue
  echo "${setting#*=}" >"../sysctl.${key##*/}"
  mount --bind "../sysctl.${key##*/}" "proc/sys/$key"
done
mount -t sysfs sysfs sys
mount -o remount,bind,ro sys

# The machine's cgroup hierarchies, each rooted at this host's cgroup.
if [ -e /sys/fs/cgroup/cgroup.controllers ]; then
  mount -t cgroup2 cgroup2 sys/fs/cgroup
else
  mount -t tmpfs -o mode=755 tmpfs sys/fs/cgroup
  while IFS=: read -r _ controllers _; do
    name=${controllers#name=}
    folder=sys/fs/cgroup/${name:-unified}
    [ -d "/$folder" ] || continue
    mkdir "$folder"
    if [ -n "$controllers" ]; then
      mount -t cgroup -o "$controllers" cgroup "$folder"
    else
      mount -t cgroup2 cgroup2 "$folder"
    fi
  done </proc/self/cgroup
  find /sys/fs/cgroup -maxdepth 1 -type l -exec cp -a -t sys/fs/cgroup {} +
fi

pivot_root . mnt
cd /
export PATH=/usr/sbin:/usr/bin
umount --lazy /mnt
mount --make-rshared /

# The machine has no route to pods, so they reach it under the host's address.
nft -f - <<END
table ip local-host {
  chain postrouting {
    type nat hook postrouting priority srcnat
    ip daddr $machine_address ip saddr != $node_cidr masquerade
  }
}
END

: >/run/booted
exec setpriv --bounding-set -sys_time,-sys_module,-sys_rawio,-sys_boot,-syslog,-audit_control,-audit_read \
  env -i container=pulumi-kubeadm /sbin/init
