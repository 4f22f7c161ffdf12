#!/bin/bash
# import.sh IMAGE STORE ARCHIVE...: runs the image's containerd just long enough to unpack archives into STORE.
# It needs mount and PID namespaces of its own.
set -euo pipefail
image=$1 store=$2
shift 2

root=$image/root
(cd "$image" && mount -t overlay -o ro,lowerdir=runtime:root overlay root)
mount --bind "$store" "$root/var/lib/containerd"
mount -t proc -o ro proc "$root/proc"
mount -t tmpfs tmpfs "$root/run"
mount -t tmpfs tmpfs "$root/tmp"

echo 'version = 2
disabled_plugins = ["io.containerd.grpc.v1.cri", "io.containerd.internal.v1.opt"]' >"$root/run/containerd.toml"
in_image=(env -i PATH=/usr/sbin:/usr/bin chroot "$root")
"${in_image[@]}" containerd --config /run/containerd.toml --log-level fatal &
containerd=$!
# ctr would wait too, but a second at a time.
until [ -S "$root/run/containerd/containerd.sock" ]; do
  kill -0 "$containerd"
  sleep 0.05
done

for archive in "$@"; do
  "${in_image[@]}" ctr --namespace k8s.io images import - <"$archive" >/dev/null || {
    echo "$(realpath "$archive") is not a container image archive for this architecture" >&2
    exit 1
  }
done
kill "$containerd"
wait
