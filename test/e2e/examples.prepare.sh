#!/usr/bin/env bash
# The quick compile writes no declarations. tsc is incremental, so this costs little after `npm ci`.
set -euo pipefail
cd "$(dirname "$0")/../.."
npx tsc
