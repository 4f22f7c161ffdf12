# shellcheck shell=bash
# What Kubernetes needs of the kernel, now and after a reboot.
if ! in_container; then
  modules=(overlay br_netfilter nf_conntrack)
  write /etc/modules-load.d/kubernetes.conf < <(printf '%s\n' "${modules[@]}")
  # The RHEL 10 family's cloud images leave this one out.
  if has dnf && ! modinfo br_netfilter >/dev/null 2>&1; then install_packages "kernel-modules-extra-$(uname -r)"; fi
  modprobe -a "${modules[@]}"

  cores=$(nproc)
  write /etc/sysctl.d/90-kubernetes-limits.conf <<END
fs.inotify.max_user_instances = 8192
fs.inotify.max_user_watches = 524288
net.netfilter.nf_conntrack_max = $((32768 * (cores > 4 ? cores : 4)))
END
  sysctl -q -p /etc/sysctl.d/90-kubernetes-limits.conf

  swapoff -a
  systemctl mask -q swap.target
fi

write /etc/sysctl.d/90-kubernetes-network.conf <<END
net.ipv4.ip_forward = 1
net.bridge.bridge-nf-call-iptables = 1
END
sysctl -q -p /etc/sysctl.d/90-kubernetes-network.conf

# kubeadm's static pods and most network plugins use host folders in ways that the SELinux policy forbids.
if has selinuxenabled && selinuxenabled; then
  setenforce 0
  sed -i 's/^SELINUX=enforcing/SELINUX=permissive/' /etc/selinux/config
fi
