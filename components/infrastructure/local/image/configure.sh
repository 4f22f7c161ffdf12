#!/bin/bash
# configure.sh PACKAGE...: run inside a fresh Debian, removes the packages and makes it a host that boots quickly.
set -euo pipefail
export PATH=/usr/sbin:/usr/bin LC_ALL=C.UTF-8 SYSTEMD_LOG_LEVEL=err SYSTEMD_OFFLINE=1
unset TMPDIR
umask 022

put() {
  mkdir -p "${1%/*}"
  cat >"$1"
}

# There are no services to stop here, and this file tells the packages so.
printf '#!/bin/sh\nexit 101\n' >/usr/sbin/policy-rc.d
chmod +x /usr/sbin/policy-rc.d
dpkg --purge "$@" </dev/null
rm /usr/sbin/policy-rc.d
mkdir -p /var/lib/containerd /var/lib/kubelet
# Debian's containerd looks here by default, upstream's in /opt/cni/bin.
ln -sT /opt/cni/bin /usr/lib/cni

# The disk is the machine's, and an image that the kubelet collected could never be pulled again.
put /etc/kubernetes/kubelet.conf.d/10-image.conf <<'END'
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
failSwapOn: false
imageGCHighThresholdPercent: 100
evictionHard: {nodefs.available: 0%, nodefs.inodesFree: 0%, imagefs.available: 0%, imagefs.inodesFree: 0%}
END

# NoCloud alone, so that nothing ever looks for a metadata service. Each module costs its import, so those for
# disks, clocks and configuration managers are left out.
put /etc/cloud/cloud.cfg.d/90-local.cfg <<'END'
datasource_list: [NoCloud]
network: {config: disabled}
ssh_genkeytypes: [ed25519]
cloud_init_modules: [bootcmd, write_files, set_hostname, update_etc_hosts, ca_certs, users_groups, ssh, set_passwords]
cloud_config_modules: [timezone, runcmd]
cloud_final_modules: [package_update_upgrade_install, write_files_deferred, scripts_per_boot, scripts_user]
END

# A container that ignores SIGTERM would hold up a shutdown for 90 seconds.
put /etc/systemd/system.conf.d/10-local.conf <<'END'
[Manager]
DefaultTimeoutStopSec=5s
END

rm -f /etc/ssh/ssh_host_* /etc/hostname /etc/resolv.conf /var/lib/dbus/machine-id
: >/etc/machine-id
sed -i 's/^hosts:.*/hosts: files myhostname dns/' /etc/nsswitch.conf

systemctl --quiet disable getty@tty1.service
systemctl --quiet set-default multi-user.target
systemctl --quiet mask {apt-daily,apt-daily-upgrade,fstrim,dpkg-db-backup}.timer console-getty.service \
  systemd-{binfmt,modules-load,pstore}.service proc-sys-fs-binfmt_misc.automount \
  sys-kernel-{debug,tracing,config}.mount dev-hugepages.mount sys-fs-fuse-connections.mount
# These would redo on every host what the packages have just done, or serve only consoles.
systemctl --quiet mask ldconfig.service getty-static.service \
  systemd-{sysusers,journal-catalog-update,update-done,logind}.service
