#!/usr/bin/env bash
# isolated.sh COMMAND...: readies the library, the toolchain and the host image, then runs the command in a network
# namespace with no way out, so that nothing it sends can leave this machine and parallel runs cannot meet.
set -euo pipefail
cd "$(dirname "$0")/../.."

node tools/compile.js
node dist/components/infrastructure/local/image/prebuild.js >/dev/null
tools/pulumi version >/dev/null
exec unshare --net sh -c 'ip link set lo up && exec "$@"' - "$@"
