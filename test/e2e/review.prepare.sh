#!/usr/bin/env bash
set -euo pipefail
prefix=${XDG_CACHE_HOME:-$HOME/.cache}/pulumi-kubeadm/actionlint
[[ -x $prefix/bin/actionlint ]] ||
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge actionlint=1.7.12
