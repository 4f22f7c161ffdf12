#!/usr/bin/env bash
# isolated.sh COMMAND...: readies the library, the toolchain and the host image, then runs the command in a network
# namespace with no way out, so that nothing it sends can leave this machine and parallel runs cannot meet.
set -euo pipefail
cd "$(dirname "$0")/../.."

node tools/compile.js
node dist/components/infrastructure/local/image/prebuild.js >/dev/null
tools/pulumi version >/dev/null

# An idle cluster costs processor time too, so more runs than cores only slow each other down until they time out.
take_slot() {
  for slot in $(seq "$(nproc)"); do
    exec 8>"/run/pulumi-kubeadm-test-$slot.lock"
    if flock --nonblock 8; then return 0; fi
  done
  return 1
}
take_slot || echo "Waiting for another run on this machine to end: there is one slot for each core." >&2
until take_slot; do sleep 1; done

unshare --net sh -c 'ip link set lo up && exec "$@"' - "$@" 8>&-
