#!/usr/bin/env bash
# Runs the benchmark; see docs/performance.md. Options go to bench/main.ts.
exec "$(dirname "$0")/../test/support/isolated.sh" npx tsx bench/main.ts "$@"
