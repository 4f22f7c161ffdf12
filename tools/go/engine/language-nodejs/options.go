package main

import (
	"encoding/json"
	"fmt"

	"github.com/google/shlex"
	"google.golang.org/protobuf/types/known/structpb"
)

// runtimeOptions is what `runtime.options` of Pulumi.yaml means for the Node.js process.
type runtimeOptions struct {
	nodeArguments []string
	environment   []string
}

func parseRuntimeOptions(given *structpb.Struct) (runtimeOptions, error) {
	fields := struct {
		TypeScript bool   `json:"typescript"`
		TSConfig   string `json:"tsconfig"`
		NodeArgs   string `json:"nodeargs"`
	}{TypeScript: true}

	var options runtimeOptions
	encoded, err := json.Marshal(given.AsMap())
	if err != nil {
		return options, err
	}
	if err := json.Unmarshal(encoded, &fields); err != nil {
		return options, fmt.Errorf("runtime.options in Pulumi.yaml: %w", err)
	}
	if options.nodeArguments, err = shlex.Split(fields.NodeArgs); err != nil {
		return options, fmt.Errorf("runtime.options.nodeargs in Pulumi.yaml: %w", err)
	}
	if fields.TypeScript {
		options.environment = append(options.environment, "PULUMI_NODEJS_TYPESCRIPT=true")
	}
	if fields.TSConfig != "" {
		options.environment = append(options.environment, "PULUMI_NODEJS_TSCONFIG_PATH="+fields.TSConfig)
	}
	return options, nil
}
