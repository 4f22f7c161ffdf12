// Serves a Terraform provider as a Pulumi plugin. Installed as pulumi-resource-NAME, it runs the
// terraform-provider-NAME beside it through Pulumi's bridge, with the mapping that `mappings` has for NAME.
package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf/proto"
	pfbridge "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
)

// A mapping gives a Terraform provider the version, tokens and property shapes of its npm SDK.
type mapping func(provider *tfbridge.ProviderInfo) error

var mappings = map[string]mapping{
	"openstack": mapOpenStack,
	"tls":       mapTLS,
	"aws":       mapAWS,
}

func main() {
	if err := serve(context.Background()); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", filepath.Base(os.Args[0]), err)
		os.Exit(1)
	}
}

func serve(ctx context.Context) error {
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	directory, file := filepath.Split(executable)
	name := strings.TrimPrefix(file, "pulumi-resource-")
	applyMapping, known := mappings[name]
	if !known {
		return fmt.Errorf("there is no mapping for %q", name)
	}

	process := terraformProcess(filepath.Join(directory, "terraform-provider-"+name))
	defer process.Kill()
	go exitOnInterrupt(process)
	server, err := connect(ctx, process)
	if err == nil && name == "openstack" {
		server, err = ignoringAsTheRealPlugin(ctx, server)
	}
	if err != nil {
		return err
	}

	provider := tfbridge.ProviderInfo{
		Name:         name,
		P:            proto.New(ctx, server),
		MetadataInfo: tfbridge.NewProviderMetadata(nil),
	}
	if err := applyMapping(&provider); err != nil {
		return err
	}
	// Only code generation and `pulumi import` read the Pulumi schema; the bridge works from Terraform's.
	pfbridge.Main(ctx, name, provider, pfbridge.ProviderMetadata{PackageSchema: []byte("{}")})
	return nil
}
