#!/usr/bin/env bash
# prepare.sh [--controller]: installs the AWS plugin and moto, and with the flag builds the cloud controller too.
set -euo pipefail
cd "$(dirname "$0")"
cache=${XDG_CACHE_HOME:-$HOME/.cache}/pulumi-kubeadm/aws

../../../tools/install aws
[[ -x $cache/moto/bin/moto_server ]] ||
  micromamba create --yes --quiet --prefix "$cache/moto" --override-channels --channel conda-forge moto=5.1.22
if [[ ${1-} == --controller ]]; then
  CGO_ENABLED=0 go -C cloud-controller build -buildvcs=false -trimpath -gcflags=all=-dwarf=false -ldflags='-s -w' \
    -o "$cache/aws-cloud-controller-manager" k8s.io/cloud-provider-aws/cmd/aws-cloud-controller-manager
fi
