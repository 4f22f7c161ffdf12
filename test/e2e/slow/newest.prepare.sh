#!/usr/bin/env bash
# Builds the newest Kubernetes releases and their etcd from Go modules, since conda-forge stops at 1.34.
set -euo pipefail
cache=${XDG_CACHE_HOME:-$HOME/.cache}/pulumi-kubeadm/newest
build() { CGO_ENABLED=0 go build -mod=mod -trimpath -gcflags=all=-dwarf=false -ldflags="-s -w ${stamps[*]}" -o "$@"; }

for pair in 1.36.3/3.6.8 1.37.2/3.7.1; do
  version=${pair%/*} etcd=${pair#*/}
  [[ ! -d $cache/$version/bin ]] || continue
  mkdir -p "$cache/$version"
  cd "$cache/$version"
  # The module takes its k8s.io parts from folders that its archive lacks. Each is also published, as v0.MINOR.PATCH.
  manifest=$(go list -m -f '{{.GoMod}}' "k8s.io/kubernetes@v$version")
  {
    printf 'module kubernetes\nrequire k8s.io/kubernetes v%s\n' "$version"
    printf "require go.etcd.io/etcd/%s/v3 v$etcd\n" server etcdctl etcdutl
    grep -E '^(go|godebug) ' "$manifest"
    sed -En "s|^\s*(\S+) => \./staging.*|replace \1 => \1 v0.${version#1.}|p" "$manifest"
  } >go.mod
  IFS=. read -r major minor _ <<<"$version"
  stamps=()
  for package in component-base client-go/pkg; do
    stamps+=("-X k8s.io/$package/version."{"gitVersion=v$version","gitMajor=$major","gitMinor=$minor"})
  done
  build partial/ k8s.io/kubernetes/cmd/kube{adm,let,ctl,-apiserver,-controller-manager,-scheduler,-proxy}
  build partial/etcd go.etcd.io/etcd/server/v3
  build partial/ go.etcd.io/etcd/etcd{ctl,utl}/v3
  mv partial bin
done
