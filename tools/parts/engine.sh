# shellcheck shell=bash disable=SC2034
# The Pulumi CLI.
sources=(go/engine/go.mod go/engine/go.sum)
needs=(go)

build() {
  go_build engine github.com/pulumi/pulumi/pkg/v3/cmd/pulumi pulumi
}
