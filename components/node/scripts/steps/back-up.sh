# shellcheck shell=bash
# Every control plane keeps snapshots on its disk. Only etcd's leader fills the bucket.
failed_at=$(date -u +%FT%TZ)
trap 'note backup-failed "$failed_at"' EXIT
take_snapshot
note last-backup "$(date -u +%FT%TZ)"

status=$(etcd_call maintenance/status)
if [[ $S3_BUCKET_URL && $(json_field leader <<<"$status") == "$(json_field member_id <<<"$status")" ]]; then
  s3 "/$S3_FOLDER$SNAPSHOT" "$BACKUPS/$SNAPSHOT" --upload-file "$BACKUPS/$SNAPSHOT"
  note last-upload "$(date -u +%FT%TZ)"
  for old in $(s3_list | head -n "-$BACKUPS_KEPT"); do s3 "/$S3_FOLDER$old" /dev/null --request DELETE; done
fi
failed_at=
