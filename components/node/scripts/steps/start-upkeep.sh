# shellcheck shell=bash
# Starts what a control plane does unattended: approving kubelets' certificates, renewing its own, and backups.
systemd-analyze calendar -- "$BACKUP_SCHEDULE" >/dev/null || fail "controlPlane.backup.schedule is not a systemd calendar event."
curl_version=$(curl --version | awk 'NR == 1 { print $2 }')
[[ ! $S3_BUCKET_URL ]] || printf '7.87\n%s\n' "$curl_version" | sort -VC ||
  fail "controlPlane.backup.s3 needs curl 7.87 or later to sign uploads, and this machine has $curl_version."
units=(kubelet-certificate-approver.service pulumi-kubeadm@{back-up,renew-certificates}.timer)
place /usr/local/sbin /etc/systemd/system /etc/kubernetes/node.env "$STATE/jobs"
systemctl enable -q "${units[@]}"
systemctl restart "${units[@]}"
