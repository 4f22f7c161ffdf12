# shellcheck shell=bash
# Renews this control plane's certificates in their last 90 days, then restarts its components when it has its turn.
roll_back

first_expiry() {
  local file
  {
    for file in /etc/kubernetes/pki/{,etcd/}*.crt; do openssl x509 -noout -enddate -in "$file"; done
    for file in /etc/kubernetes/{admin,controller-manager,scheduler}.conf; do
      awk '/client-certificate-data/ { print $2 }' "$file" | base64 -d | openssl x509 -noout -enddate
    done
  } | cut -d = -f 2 | date -f - +%s | sort -n | sed -n 1p
}

# A key in etcd that only one control plane can create. It ends by itself, so a crash blocks nobody.
take_turn() {
  local key lease
  key=$(printf pulumi-kubeadm/restart | base64)
  lease=$(etcd_call lease/grant '{"TTL": 900}' | json_field ID)
  [[ $(etcd_call kv/txn "{\"compare\": [{\"key\": \"$key\", \"target\": \"CREATE\", \"create_revision\": 0}],
    \"success\": [{\"request_put\": {\"key\": \"$key\", \"lease\": \"$lease\"}}]}") =~ \"succeeded\":\ *true ]] || return 1
  # shellcheck disable=SC2064
  trap "etcd_call lease/revoke '{\"ID\": \"$lease\"}'" EXIT
}

soon=$(date -d '90 days' +%s)
# Nothing outlives its authority, so renewing within the authority's own last days would only repeat.
if (($(first_expiry) < soon)) && openssl x509 -noout -checkend $((90 * 86400)) -in /etc/kubernetes/pki/ca.crt; then
  touch "$STATE/restart-due"
  kubeadm certs renew all --config "$KUBEADM_CONFIG"
fi

# etcd rereads its certificates for each connection, and needs no restart.
if [[ -e $STATE/restart-due ]] && etcd_can_spare_me && take_turn; then
  cp -a "$MANIFESTS" "$BUNDLE/manifests"
  try_manifests "$BUNDLE/manifests" kube-{apiserver,controller-manager,scheduler}
  rm "$STATE/restart-due"
fi
note certificates-expire "$(date -u -d "@$(first_expiry)" +%FT%TZ)"
