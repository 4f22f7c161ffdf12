# shellcheck shell=bash
# Talks to etcd.
ETCD_PKI=/etc/kubernetes/pki/etcd
ETCD_TLS=(--cacert "$ETCD_PKI/ca.crt" --cert "$ETCD_PKI/healthcheck-client.crt" --key "$ETCD_PKI/healthcheck-client.key")

# await SECONDS COMMAND...
await() {
  local deadline=$((SECONDS + $1))
  until "${@:2}"; do
    ((SECONDS < deadline)) || return 1
    sleep 0.2
  done
}

local_curl() { curl --silent --noproxy '*' --connect-timeout 2 --max-time 10 "$@"; }

# etcd_call METHOD [JSON] [URL]: calls etcd's JSON gateway, and prints the reply even if it is a refusal.
etcd_call() { local_curl "${ETCD_TLS[@]}" --data "${2:-"{}"}" "${3:-https://127.0.0.1:2379}/v3/$1"; }

etcd_is_healthy() { local_curl "${ETCD_TLS[@]}" --fail --output /dev/null "${1:-https://127.0.0.1:2379}/health"; }

# client_urls <MEMBER_LIST
client_urls() { grep -o 'https://[^"]*:2379' || true; }

# json_field NAME <JSON: the first text field of that name.
json_field() { grep -o "\"$1\": *\"[^\"]*" | sed -n '1s/.*"//p'; }

# Whether etcd could spare this member. One that is down already, or is the only one, takes nothing from the others.
etcd_can_spare_me() {
  local url others=0 healthy=0
  etcd_is_healthy || return 0
  for url in $(etcd_call cluster/member/list | client_urls); do
    [[ $url != "https://$NODE_ADDRESS:2379" ]] || continue
    others=$((others + 1))
    if etcd_is_healthy "$url"; then healthy=$((healthy + 1)); fi
  done
  ((healthy == others || healthy * 2 > others + 1))
}

demand_spare() {
  await 60 etcd_can_spare_me ||
    fail "Stopping etcd here would lose its quorum, because another member is down. Repair or retire that one first."
}

# note KEY VALUE: records a fact on this Node, for `pulumi-kubeadm status`. No work waits for the API.
note() {
  kubectl --kubeconfig /etc/kubernetes/admin.conf --cache-dir "$BUNDLE/kubectl" --request-timeout 20s \
    annotate --overwrite node "$NODE_NAME" "pulumi-kubeadm/$1=$2" || true
}
