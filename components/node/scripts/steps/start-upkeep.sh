# shellcheck shell=bash
# Starts what a control plane does unattended: approving kubelets' certificates, renewing its own, and backups.
systemd-analyze calendar -- "$BACKUP_SCHEDULE" >/dev/null || fail "controlPlane.backup.schedule is not a systemd calendar event."
units=(kubelet-certificate-approver.service pulumi-kubeadm@{back-up,renew-certificates}.timer)
place /usr/local/sbin /etc/systemd/system /etc/kubernetes/node.env "$STATE/jobs"
systemctl enable -q "${units[@]}"
systemctl restart "${units[@]}"
