#!/bin/bash
# Approves a kubelet's request for a serving certificate if it names only that node. Other requests stay pending.
# A node reports its own addresses, so those of other nodes and of the API are refused even if it lists them.
set -uo pipefail -o noglob

kube() { kubectl --kubeconfig /etc/kubernetes/admin.conf --server "https://$NODE_ADDRESS:6443" "$@"; }

# Names and addresses are chosen by clients. urlquery keeps each of them one word.
load_nodes() {
  # shellcheck disable=SC2016
  addresses=$(kube get nodes -o go-template='{{range .items}}{{$node := .metadata.name}}
{{- range .status.addresses}}{{$node}} {{urlquery .address}}{{"\n"}}{{end}}{{end}}')
}

names_the_api() {
  local check=-checkhost
  [[ $1 == DNS ]] || check=-checkip
  [[ $(openssl x509 -in /etc/kubernetes/pki/apiserver.crt -noout "$check" "$2") != *" does NOT match "* ]]
}

# is_named_after NODE NAME: a cloud's public name for a machine spells out its address, as ec2-203-0-113-5 does.
is_named_after() {
  local label=${2%%.*}
  [[ $2. != *.svc.* ]] || return 1
  [[ $label != "${1%%.*}" ]] || return 0
  [[ $label =~ -([0-9]+(-[0-9]+){3})$ ]] && grep -qxF "$1 ${BASH_REMATCH[1]//-/.}" <<<"$addresses"
}

# objection USER REQUEST: says why the request cannot be approved, or nothing.
objection() {
  local node=${1#system:node:} text names entry type value
  [[ $1 == system:node:* ]] || { echo "it is not from a node"; return; }

  # Matching the whole text leaves no place to hide a name.
  text=$(base64 -d <<<"$2" | openssl req -noout -text -nameopt RFC2253 \
    -reqopt no_header,no_version,no_pubkey,no_sigdump,no_attributes | tr -d ' \n')
  names=${text#"Subject:CN=$1,O=system:nodesRequestedExtensions:X509v3SubjectAlternativeName:"}
  [[ $names != "$text" && $names ]] || { echo "its subject or extensions are not a kubelet's"; return; }

  for entry in ${names//,/ }; do
    [[ $entry =~ ^(DNS|IPAddress):([a-z0-9.-]+)$ ]] || { echo "it asks for a name of an unknown form"; return; }
    type=${BASH_REMATCH[1]} value=${BASH_REMATCH[2]}
    if [[ $(awk -v value="$value" '$2 "" == value { print $1 }' <<<"$addresses" | sort -u) != "$node" ]]; then
      echo "$value is not an address of $node alone"
    elif [[ $type == DNS ]] && ! is_named_after "$node" "$value"; then
      echo "$value is not a name of $node"
    elif [[ $node != "$NODE_NAME" ]] && names_the_api "$type" "$value"; then
      echo "$value belongs to the API"
    fi
  done
}

# The watch ends each minute and systemd starts it again, which gives pending requests another look.
addresses=
kube get csr --watch --request-timeout 60s --field-selector spec.signerName=kubernetes.io/kubelet-serving \
  -o go-template='{{if not .status.conditions}}{{urlquery .metadata.name}} {{urlquery .spec.username}} {{.spec.request}}{{"\n"}}{{end}}' |
  while read -r name user request; do
    [[ $name =~ ^[a-z0-9][a-z0-9.-]*$ ]] || continue
    user=${user//%3A/:}
    for pause in none 0 1; do
      [[ $pause == none ]] || { sleep "$pause"; load_nodes; }
      reason=$(objection "$user" "$request")
      [[ $reason ]] || break
    done
    if [[ $reason ]]; then echo "Not approving $name: $reason"; else kube certificate approve "$name"; fi
  done
