#!/usr/bin/env bash
# Runs the benchmark; see docs/performance.md. Options go to bench/main.ts.
set -euo pipefail
support=$(dirname "$0")/../test/support

# The clouds are fetched before the network is cut off, unless only other suites are named.
for cloud in openstack aws; do
  if [[ " $* " == *" $cloud "* || ! " $* " =~ \ (--timeline|[a-z]+\ ) ]]; then "$support/$cloud/prepare.sh" >&2; fi
done
exec "$support/isolated.sh" npx tsx bench/main.ts "$@"
