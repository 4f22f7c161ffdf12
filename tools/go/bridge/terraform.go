package main

import (
	"context"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-mux/tf5to6server"
	"github.com/pulumi/pulumi-terraform-bridge/v3/dynamic/internal/shim/protov5"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/tfplugin5"
)

// Terraform providers refuse to serve without this public constant.
var terraformHandshake = plugin.HandshakeConfig{
	ProtocolVersion:  5,
	MagicCookieKey:   "TF_PLUGIN_MAGIC_COOKIE",
	MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
}

func terraformProcess(executable string) *plugin.Client {
	command := exec.Command(executable)
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return plugin.NewClient(&plugin.ClientConfig{
		Cmd:              command,
		HandshakeConfig:  terraformHandshake,
		Plugins:          plugin.PluginSet{},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		AutoMTLS:         true,
		Logger:           hclog.NewNullLogger(),
	})
}

// exitOnInterrupt takes the process along when the engine ends this plugin, since Terraform providers ignore interrupts.
func exitOnInterrupt(process *plugin.Client) {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt, syscall.SIGTERM)
	<-interrupts
	process.Kill()
	os.Exit(0)
}

// connect starts the process and presents its protocol 5 as the protocol 6 that the bridge takes.
func connect(ctx context.Context, process *plugin.Client) (tfprotov6.ProviderServer, error) {
	client, err := process.Client()
	if err != nil {
		return nil, err
	}
	provider := protov5.New(tfplugin5.NewProviderClient(client.(*plugin.GRPCClient).Conn))
	return tf5to6server.UpgradeServer(ctx, func() tfprotov5.ProviderServer { return provider })
}
