package main

import (
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
)

// The SDK's tokens follow no rule, so these are just the ones that the library uses.
var openStackResources = map[string]tokens.Type{
	"compute_instance_v2":            "compute/instance:Instance",
	"compute_servergroup_v2":         "compute/serverGroup:ServerGroup",
	"lb_listener_v2":                 "loadbalancer/listener:Listener",
	"lb_loadbalancer_v2":             "loadbalancer/loadBalancer:LoadBalancer",
	"lb_member_v2":                   "loadbalancer/member:Member",
	"lb_monitor_v2":                  "loadbalancer/monitor:Monitor",
	"lb_pool_v2":                     "loadbalancer/pool:Pool",
	"networking_floatingip_v2":       "networking/floatingIp:FloatingIp",
	"networking_network_v2":          "networking/network:Network",
	"networking_port_v2":             "networking/port:Port",
	"networking_router_interface_v2": "networking/routerInterface:RouterInterface",
	"networking_router_v2":           "networking/router:Router",
	"networking_secgroup_rule_v2":    "networking/secGroupRule:SecGroupRule",
	"networking_secgroup_v2":         "networking/secGroup:SecGroup",
	"networking_subnet_v2":           "networking/subnet:Subnet",
}

// mapOpenStack serves @pulumi/openstack 3.
func mapOpenStack(provider *tfbridge.ProviderInfo) error {
	provider.Version = "3.999.0"
	provider.Resources = map[string]*tfbridge.ResourceInfo{}
	for name, token := range openStackResources {
		provider.Resources["openstack_"+name] = &tfbridge.ResourceInfo{Tok: "openstack:" + token}
	}
	provider.DataSources = map[string]*tfbridge.DataSourceInfo{
		"openstack_identity_auth_scope_v3": {Tok: "openstack:identity/getAuthScope:getAuthScope"},
	}
	return nil
}
