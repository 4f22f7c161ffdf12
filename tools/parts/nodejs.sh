# shellcheck shell=bash disable=SC2034,SC2154
# The stand-in for the Node.js language host, and the launcher of the SDK's dynamic provider.
sources=(go/engine toolchain/dynamic-provider)
needs=(go)

build() {
  go_build engine ./language-nodejs plugins/language-nodejs-v3.999.0/pulumi-language-nodejs
  mkdir plugins/resource-pulumi-nodejs-v3.999.0
  cp "$tools/toolchain/dynamic-provider" plugins/resource-pulumi-nodejs-v3.999.0/pulumi-resource-pulumi-nodejs
}
