# shellcheck shell=bash
# Snapshots of etcd, on this disk and in a bucket. Their names sort by time.
BACKUPS=/var/backups/pulumi-kubeadm
BACKUP_NAME='etcd-[0-9]{8}T[0-9]{6}Z\.db\.gz'
install -d -m 700 "$BACKUPS"

etcd_image() { kubeadm config images list --config "$KUBEADM_CONFIG" | grep /etcd:; }

# in_etcd_image PROGRAM ARGUMENT...: etcd's own tools, in the version that the cluster runs.
in_etcd_image() {
  local folder mounts=()
  for folder in "$BACKUPS" "$ETCD_PKI" /var/lib/etcd; do mounts+=(--mount "type=bind,src=$folder,dst=$folder,options=rbind:rw"); done
  ctr -n k8s.io run --rm --net-host "${mounts[@]}" "$(etcd_image)" "etcd-tool-$$-$RANDOM" "$@"
}

# A snapshot ends with the SHA-256 of the rest.
is_whole() { [[ $(head -c -32 "$1" | sha256sum | cut -c -64) == "$(tail -c 32 "$1" | od -An -v -tx1 | tr -d ' \n')" ]]; }

# s3 PATH PAYLOAD_FILE CURL_OPTION...: the keys go through a pipe, so that they show in no process list.
s3() (
  while read -r setting; do [[ ! $setting ]] || export "${setting?}"; done <"$STATE/proxy.env"
  digest=$(sha256sum <"$2" | cut -c -64)
  curl --fail --silent --show-error --retry 3 --connect-timeout 20 --speed-limit 1000 --speed-time 60 \
    --aws-sigv4 "aws:amz:$S3_REGION:s3" --header "x-amz-content-sha256: $digest" --config - "${@:3}" "$S3_BUCKET_URL$1" \
    <<<"user = $S3_CREDENTIALS"
)

# The names of this cluster's backups in the bucket, oldest first. Pruning keeps them within one page.
s3_list() {
  local listing
  listing=$(s3 "?list-type=2&prefix=${S3_FOLDER//\//%2F}etcd-" /dev/null)
  grep -oE "$BACKUP_NAME</Key>" <<<"$listing" | cut -d '<' -f 1 | sort || true
}

take_snapshot() {
  local draft=$BACKUPS/draft.db
  in_etcd_image etcdctl "${ETCD_TLS[@]}" --endpoints https://127.0.0.1:2379 snapshot save "$draft"
  is_whole "$draft" || fail "The snapshot does not match its checksum."
  gzip -1 --force "$draft"
  SNAPSHOT=etcd-$(date -u +%Y%m%dT%H%M%SZ).db.gz
  chmod 600 "$draft.gz"
  sync "$draft.gz"
  mv "$draft.gz" "$BACKUPS/$SNAPSHOT"
  find "$BACKUPS" -regextype posix-extended -regex ".*/$BACKUP_NAME" | sort | head -n "-$BACKUPS_KEPT" | xargs -r rm
}

# Fills an empty /var/lib/etcd as the only member of a new etcd cluster.
restore_snapshot() {
  local snapshot=$BACKUPS/restore.db tool=etcdutl object=$RESTORE_OBJECT
  if [[ $object ]]; then
    [[ $object != latest ]] || object=$(s3_list | tail -n 1)
    [[ $object ]] || fail "The bucket has no backup under $S3_FOLDER."
    s3 "/$S3_FOLDER$object" /dev/null --output "$snapshot.gz"
  fi
  gzip -dc "$snapshot.gz" >"$snapshot" || fail "The backup is not a whole gzip file."
  is_whole "$snapshot" || fail "The backup is not a whole snapshot of etcd."

  ensure_images
  install -d -m 700 /var/lib/etcd
  rm -rf /var/lib/etcd/restored
  [[ $(etcd_image) != *:3.5.* ]] || tool=etcdctl
  # Kubelets remember later revisions. A jump past those makes them list again, rather than keep what they have.
  in_etcd_image "$tool" snapshot restore "$snapshot" --data-dir /var/lib/etcd/restored --name "$NODE_NAME" \
    --initial-cluster "$NODE_NAME=https://$NODE_ADDRESS:2380" --initial-advertise-peer-urls "https://$NODE_ADDRESS:2380" \
    --initial-cluster-token "restored-$(date +%s)" --bump-revision 1000000000 --mark-compacted
  mv /var/lib/etcd/restored/member /var/lib/etcd
  rm -r /var/lib/etcd/restored "$snapshot" "$snapshot.gz"
  echo "$RESTORE_ID" >"$STATE/restored"
}
