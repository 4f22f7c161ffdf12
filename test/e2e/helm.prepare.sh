#!/usr/bin/env bash
# The real Helm client: it packs the charts, reads their history, and is what the control plane downloads.
set -euo pipefail
prefix=${XDG_CACHE_HOME:-$HOME/.cache}/pulumi-kubeadm/helm-4.2.0
[[ -x $prefix/bin/helm ]] ||
  micromamba create --yes --quiet --no-deps --prefix "$prefix" --override-channels --channel conda-forge kubernetes-helm=4.2.0
