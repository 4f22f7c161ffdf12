package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

const (
	sdkRunner      = "@pulumi/pulumi/cmd/run/index.js"
	interruptGrace = 5 * time.Second
)

// programCommand prepares the Node.js process of one run. It talks to the resource monitor directly,
// since no SDK of major version 3 makes the synchronous invokes that would need a proxy.
func programCommand(ctx context.Context, engineAddress string, request *pulumirpc.RunRequest) (*exec.Cmd, error) {
	options, err := parseRuntimeOptions(request.Info.Options)
	if err != nil {
		return nil, err
	}
	runner, err := findRunner(request.Info.ProgramDirectory)
	if err != nil {
		return nil, err
	}
	config, err := configEnvironment(request)
	if err != nil {
		return nil, err
	}

	command := exec.CommandContext(ctx, "node", options.nodeArguments...)
	command.Args = append(append(command.Args, runner), runnerArguments(engineAddress, request)...)
	command.Env = append(append(os.Environ(), config...), options.environment...)
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.WaitDelay = interruptGrace
	// Hiding the files makes exec give Node.js pipes of its own, which it may switch to non-blocking mode.
	command.Stdout, command.Stderr = io.MultiWriter(os.Stdout), io.MultiWriter(os.Stderr)
	return command, nil
}

// findRunner searches node_modules upwards, as Node.js does, which saves starting it twice.
func findRunner(programDirectory string) (string, error) {
	for directory := programDirectory; ; directory = filepath.Dir(directory) {
		runner := filepath.Join(directory, "node_modules", sdkRunner)
		if _, err := os.Stat(runner); err == nil {
			return runner, nil
		}
		if directory == filepath.Dir(directory) {
			return "", fmt.Errorf("@pulumi/pulumi is not installed for %s: run `npm install`", programDirectory)
		}
	}
}

func runnerArguments(engineAddress string, request *pulumirpc.RunRequest) []string {
	arguments := []string{
		"--engine=" + engineAddress,
		"--monitor=" + request.MonitorAddress,
		"--organization=" + request.Organization,
		"--project=" + request.Project,
		"--stack=" + request.Stack,
		"--root-directory=" + request.Info.RootDirectory,
		"--pwd=" + request.Info.ProgramDirectory,
		"--parallel=" + strconv.Itoa(int(request.Parallel)),
		"--dry-run=" + strconv.FormatBool(request.DryRun),
		request.Info.EntryPoint,
	}
	return append(arguments, request.Args...)
}

func configEnvironment(request *pulumirpc.RunRequest) ([]string, error) {
	// The SDK takes keys as "namespace:config:name" and strips the middle part.
	values := map[string]string{}
	for key, value := range request.Config {
		values[strings.Replace(key, ":", ":config:", 1)] = value
	}
	encodedValues, err := json.Marshal(values)
	if err != nil {
		return nil, err
	}
	encodedSecretKeys, err := json.Marshal(append([]string{}, request.ConfigSecretKeys...))
	if err != nil {
		return nil, err
	}
	return []string{
		"PULUMI_CONFIG=" + string(encodedValues),
		"PULUMI_CONFIG_SECRET_KEYS=" + string(encodedSecretKeys),
	}, nil
}
