# shellcheck shell=bash disable=SC2034
# The plugin for @pulumi/openstack 3. conda-forge's Terraform provider is too old, so it is built from its Go module.
sources=(go/bridge go/openstack)
needs=(go)

build() {
  local plugin=plugins/resource-openstack-v3.999.0
  go_build bridge . "$plugin/pulumi-resource-openstack"
  go_build openstack github.com/terraform-provider-openstack/terraform-provider-openstack/v3 "$plugin/terraform-provider-openstack"
}
