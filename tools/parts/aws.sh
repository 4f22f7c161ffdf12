# shellcheck shell=bash disable=SC2034
# The plugin for @pulumi/aws 7.
sources=(go/bridge)
needs=(go micromamba)

build() {
  bridged_plugin aws 7 6.46.0
}
