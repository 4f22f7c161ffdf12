#!/usr/bin/env bash
# Builds, from their Go modules, the runtime that Kubernetes 1.34 gets by default, Flannel and metrics-server.
set -euo pipefail
cache=${XDG_CACHE_HOME:-$HOME/.cache}/pulumi-kubeadm/upstream
"$(dirname "$0")/../../../tools/host-packages.sh" gcc libc6-dev libseccomp-dev pkg-config

# build FOLDER PACKAGE@VERSION...
build() { GOBIN=$cache/$1 go install -trimpath -gcflags=all=-dwarf=false -ldflags='-s -w' "${@:2}"; }
link_chart() { ln -sfT "$(go list -m -f '{{.Dir}}' "$1")/$2" "$cache/${2##*/}"; }
flannel=github.com/flannel-io/flannel@v0.28.9 metrics=sigs.k8s.io/metrics-server version=v0.8.1

CGO_ENABLED=1 build runtime/usr/sbin -tags seccomp github.com/opencontainers/runc@v1.3.6
export CGO_ENABLED=0
build runtime/usr/bin github.com/containerd/containerd/v2/cmd/{containerd,containerd-shim-runc-v2,ctr}@v2.2.7
build bin "$flannel" "${flannel/@//cmd/install_conf@}"
build bin "$metrics/cmd/metrics-server@$version"
link_chart "$flannel" chart/kube-flannel
link_chart "$metrics@$version" charts/metrics-server
