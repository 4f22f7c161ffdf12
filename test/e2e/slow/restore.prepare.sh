#!/usr/bin/env bash
# rclone serves the bucket. Unlike most mocks of S3, it checks signatures.
set -euo pipefail
prefix=${XDG_CACHE_HOME:-$HOME/.cache}/pulumi-kubeadm/rclone
[[ -x $prefix/bin/rclone ]] || micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge rclone
