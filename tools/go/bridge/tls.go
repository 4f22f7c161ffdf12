package main

import (
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/tokens"
)

// mapTLS serves @pulumi/tls 5.
func mapTLS(provider *tfbridge.ProviderInfo) error {
	// These lists hold one item at most, so the SDK has an object. The limit is a validator, which the schema omits.
	single := func(field string) map[string]*tfbridge.SchemaInfo {
		return map[string]*tfbridge.SchemaInfo{field: {MaxItemsOne: tfbridge.True()}}
	}

	provider.Version = "5.999.0"
	provider.Config = single("proxy")
	provider.Resources = map[string]*tfbridge.ResourceInfo{
		"tls_cert_request":     {Fields: single("subject")},
		"tls_self_signed_cert": {Fields: single("subject")},
	}
	return provider.ComputeTokens(tokens.SingleModule("tls_", "index", tokens.MakeStandard("tls")))
}
