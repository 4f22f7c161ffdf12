#!/usr/bin/env bash
# Builds TAS from its Go module, with the toolchain's flags so that they share Go's cache.
set -euo pipefail
cd "$(dirname "$0")/../support/tas"

CGO_ENABLED=0 go build -buildvcs=false -trimpath -gcflags=all=-dwarf=false -ldflags='-s -w' \
  -o "${XDG_CACHE_HOME:-$HOME/.cache}/pulumi-kubeadm/tas/extender" \
  github.com/intel/platform-aware-scheduling/telemetry-aware-scheduling/cmd
