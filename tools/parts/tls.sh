# shellcheck shell=bash disable=SC2034
# The plugin for @pulumi/tls 5.
sources=(go/bridge)
needs=(go micromamba)

build() {
  bridged_plugin tls 5 4.3.0
}
