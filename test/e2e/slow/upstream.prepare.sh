#!/usr/bin/env bash
# Builds, from their Go modules, the runtime that Kubernetes 1.34 gets by default, metrics-server and Flannel.
set -euo pipefail
cache=${XDG_CACHE_HOME:-$HOME/.cache}/pulumi-kubeadm/upstream
[[ ! -x $cache/bin/flannel ]] || exit 0
"$(dirname "$0")/../../../tools/host-packages.sh" gcc libc6-dev libseccomp-dev pkg-config

# build FOLDER PACKAGE...
build() { GOBIN=$cache/$1 go install -trimpath -gcflags=all=-dwarf=false -ldflags='-s -w' "${@:2}"; }
# unpack MODULE@VERSION FOLDER
unpack() { go mod download "$1" && cp -rT --no-preserve=mode "$(go list -m -f '{{.Dir}}' "$1")" "$cache/$2"; }

CGO_ENABLED=1 build runtime/usr/sbin -tags seccomp github.com/opencontainers/runc@v1.3.6
export CGO_ENABLED=0
build runtime/usr/bin github.com/containerd/containerd/v2/cmd/{containerd,containerd-shim-runc-v2,ctr}@v2.2.7

unpack sigs.k8s.io/metrics-server@v0.8.1 metrics-server
cd "$cache/metrics-server"
build bin ./cmd/metrics-server

unpack github.com/flannel-io/flannel@v0.28.9 flannel
cd "$cache/flannel"
# Of these backends one needs a C compiler, and the other an SDK that our module proxy does not serve.
sed -Ei '\#backend/(udp|tencentvpc)#d' main.go
build bin ./cmd/install_conf .
