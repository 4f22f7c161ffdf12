# shellcheck shell=bash
# Reports the reply of the first member that answers, then the URL of each healthy member that the reply lists.
# A machine that has yet to join makes itself a client certificate first.
if [[ ! -e $ETCD_PKI/healthcheck-client.crt ]]; then
  place "$ETCD_PKI"
  kubeadm init phase certs etcd-healthcheck-client --config "$KUBEADM_CONFIG"
fi

for address in "${ETCD_ADDRESSES[@]}"; do
  reply=$(etcd_call "$ETCD_METHOD" "$ETCD_REQUEST" "https://$address:2379") || continue
  report "$(tr -d '\n' <<<"$reply")"
  for url in $(client_urls <<<"$reply"); do { ! etcd_is_healthy "$url" || report "$url"; } & done
  wait
  exit
done
fail "No member of etcd answers at ${ETCD_ADDRESSES[*]}."
