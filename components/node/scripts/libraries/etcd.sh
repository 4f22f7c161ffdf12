# shellcheck shell=bash
# Talks to etcd. The version being installed goes first on the PATH, since it may not be the active one yet.
PATH=/opt/kubernetes/$KUBERNETES_VERSION:$PATH
KUBEADM_CONFIG=$STAGED/etc/kubernetes/control-plane.yaml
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

# Tells the cluster of this node's settings, which are what kubeadm builds a joining control plane from.
publish_settings() {
  [[ -e /etc/kubernetes/admin.conf ]] || kubeadm init phase kubeconfig admin --config "$KUBEADM_CONFIG"
  # Under its usual name kubeadm would aim it at this machine, whose API server may not exist yet.
  cp /etc/kubernetes/admin.conf "$BUNDLE"
  kubeadm init phase upload-config kubeadm --config "$KUBEADM_CONFIG" --kubeconfig "$BUNDLE/admin.conf"
}

# A joining kubelet would ask its own API server for a certificate before that is up, and then back off for seconds.
issue_kubelet_certificate() {
  local data pki=/var/lib/kubelet/pki
  kubeadm init phase kubeconfig kubelet --config "$KUBEADM_CONFIG" --kubeconfig-dir "$BUNDLE"
  awk '/client-(certificate|key)-data/ { print $2 }' "$BUNDLE/kubelet.conf" |
    while read -r data; do base64 -d <<<"$data"; done | write $pki/kubelet-client-first.pem 600
  # The kubelet renews it only if this is a link.
  ln -sf $pki/kubelet-client-{first,current}.pem
}

prepare_join() {
  publish_settings
  issue_kubelet_certificate
}

# Pulls the control plane's images, unless the host has them all.
ensure_images() {
  local image
  for image in $(kubeadm config images list --config "$KUBEADM_CONFIG"); do
    [[ $(ctr -n k8s.io images list -q "name==$image") ]] || { kubeadm config images pull --config "$KUBEADM_CONFIG"; return; }
  done
}

# note KEY VALUE: records a fact on this Node, for `pulumi-kubeadm status`. No work waits for the API.
note() {
  kubectl --kubeconfig /etc/kubernetes/admin.conf --request-timeout 20s \
    annotate --overwrite node "$NODE_NAME" "pulumi-kubeadm/$1=$2" || true
}
