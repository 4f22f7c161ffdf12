package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

const openStackInstance = "openstack_compute_instance_v2"

// ignoringServer makes ignoreChanges work for a server as in the real plugin, which drops the difference. This bridge
// copies the state into the configuration instead. That fails for user-data, whose state is a hash that the provider
// would hash again, and for a retired flavor, whose state is empty.
type ignoringServer struct {
	tfprotov6.ProviderServer
	instance tftypes.Type
}

func ignoringAsTheRealPlugin(ctx context.Context, server tfprotov6.ProviderServer) (tfprotov6.ProviderServer, error) {
	schemas, err := server.GetProviderSchema(ctx, &tfprotov6.GetProviderSchemaRequest{})
	if err != nil {
		return nil, err
	}
	return ignoringServer{server, schemas.ResourceSchemas[openStackInstance].ValueType()}, nil
}

func (server ignoringServer) PlanResourceChange(
	ctx context.Context, request *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	if request.TypeName != openStackInstance {
		return server.ProviderServer.PlanResourceChange(ctx, request)
	}
	prior, config := server.attributes(request.PriorState), server.attributes(request.Config)
	if len(prior) == 0 || len(config) == 0 || !prior["user_data"].Equal(config["user_data"]) {
		return server.ProviderServer.PlanResourceChange(ctx, request)
	}

	none := tftypes.NewValue(tftypes.String, nil)
	noUserData := map[string]tftypes.Value{"user_data": none}
	unset, kept := map[string]tftypes.Value{"user_data": none}, map[string]tftypes.Value{"user_data": prior["user_data"]}
	for _, name := range []string{"flavor_id", "flavor_name"} {
		if prior[name].Equal(config[name]) {
			unset[name], kept[name] = none, prior[name]
		}
	}
	reduced := *request
	reduced.PriorState = server.with(request.PriorState, noUserData)
	reduced.ProposedNewState = server.with(request.ProposedNewState, noUserData)
	reduced.Config = server.with(request.Config, unset)
	response, err := server.ProviderServer.PlanResourceChange(ctx, &reduced)
	if err == nil && response.PlannedState != nil {
		response.PlannedState = server.with(response.PlannedState, kept)
	}
	return response, err
}

// attributes is empty for a server that does not exist.
func (server ignoringServer) attributes(encoded *tfprotov6.DynamicValue) map[string]tftypes.Value {
	attributes := map[string]tftypes.Value{}
	if value, err := encoded.Unmarshal(server.instance); err == nil {
		_ = value.As(&attributes)
	}
	return attributes
}

func (server ignoringServer) with(encoded *tfprotov6.DynamicValue, changes map[string]tftypes.Value) *tfprotov6.DynamicValue {
	attributes := server.attributes(encoded)
	for name, value := range changes {
		attributes[name] = value
	}
	changed, err := tfprotov6.NewDynamicValue(server.instance, tftypes.NewValue(server.instance, attributes))
	if err != nil {
		panic(err)
	}
	return &changed
}
