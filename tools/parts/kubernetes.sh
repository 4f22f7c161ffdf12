# shellcheck shell=bash disable=SC2034,SC2154
# The plugin for @pulumi/kubernetes 4.
sources=(go/kubernetes)
needs=(go)

build() {
  local plugin=plugins/resource-kubernetes-v4.999.0 provider
  go_build kubernetes . "$plugin/pulumi-resource-kubernetes"
  provider=$(go -C "$tools/go/kubernetes" list -m -f '{{.Dir}}' github.com/pulumi/pulumi-kubernetes/provider/v4)
  cp "$provider/cmd/pulumi-resource-kubernetes/schema.json" "$plugin/"
}
