# shellcheck shell=bash
# Every control plane keeps snapshots on its disk. Only etcd's leader fills the bucket.
take_snapshot
note last-backup "$(date -u +%FT%TZ)"

status=$(etcd_call maintenance/status)
[[ $S3_BUCKET_URL && $(json_field leader <<<"$status") == "$(json_field member_id <<<"$status")" ]] || exit 0
s3 "/$S3_FOLDER$SNAPSHOT" "$BACKUPS/$SNAPSHOT" --upload-file "$BACKUPS/$SNAPSHOT"
note last-upload "$(date -u +%FT%TZ)"
for old in $(s3_list | head -n "-$BACKUPS_KEPT"); do s3 "/$S3_FOLDER$old" /dev/null --request DELETE; done
