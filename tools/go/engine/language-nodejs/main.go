// A stand-in for pulumi-language-nodejs: it runs a program through the npm SDK and does nothing else.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
)

const engineCheckInterval = 5 * time.Second

func main() {
	flag.String("tracing", "", "accepted because the engine may pass it; ignored")
	flag.Parse()
	if err := serve(flag.Arg(0)); err != nil {
		fmt.Fprintln(os.Stderr, "pulumi-language-nodejs:", err)
		os.Exit(1)
	}
}

// serve answers the engine until it interrupts this process or is gone.
func serve(engineAddress string) error {
	serving, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := rpcutil.Healthcheck(serving, engineAddress, engineCheckInterval, stop); err != nil {
		return err
	}

	stopped := make(chan bool)
	context.AfterFunc(serving, func() { close(stopped) })
	server, err := rpcutil.ServeWithOptions(rpcutil.ServeOptions{
		Cancel: stopped,
		Init: func(server *grpc.Server) error {
			pulumirpc.RegisterLanguageRuntimeServer(server, newHost(serving, engineAddress))
			return nil
		},
	})
	if err != nil {
		return err
	}
	fmt.Println(server.Port) // The engine reads the port from the first line.
	return <-server.Done
}
