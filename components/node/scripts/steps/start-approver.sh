# shellcheck shell=bash
unit=kubelet-certificate-approver.service
place /usr/local/sbin/approve-kubelet-certificates "/etc/systemd/system/$unit"
systemctl enable -q --no-reload "$unit"
systemctl restart "$unit"
