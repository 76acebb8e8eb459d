package practice

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"

	"oko/internal/practice/client"
	"oko/internal/practice/config"
	"oko/internal/practice/devkit"
	"oko/internal/practice/manager"
	"oko/internal/practice/remote"
	"oko/internal/practice/window"
	"oko/internal/practice/wording"
)

const defaultTestPort = "1538"

var errNoLicence = wording.Error("Не обнаружено свободной лицензии!")

// Main is the 1cv8c executable. The arguments begin with ENTERPRISE. It returns the exit code.
func Main(ctx context.Context, args []string, stderr io.Writer) int {
	return run(ctx, args, stderr, window.Open)
}

func run(ctx context.Context, args []string, stderr io.Writer, open client.Opener) int {
	line, err := parseArgs(args)
	if err == nil {
		err = start(ctx, line, open)
	}
	var report string
	if err != nil {
		report = err.Error() + "\n"
	}
	if out := line["/out"]; out != "" {
		err = errors.Join(err, os.WriteFile(out, []byte("\ufeff"+report), 0o600))
	}
	if err != nil {
		_, _ = fmt.Fprintln(stderr, err)
		return 1
	}
	return 0
}

func start(ctx context.Context, line commandLine, open client.Opener) error {
	if _, serves := line.setting("runMcp"); serves && line["/testmanager"] != "" {
		return runDevkit(ctx, line)
	}
	if line["/testmanager"] != "" {
		return runManager(ctx, line)
	}
	session, err := login(ctx, line, remote.Client)
	if err == nil && session.Setup.Has(config.NoLicence) {
		session.Logout(ctx)
		err = errNoLicence
	}
	if err != nil {
		return errors.Join(err, client.Refuse(ctx, err.Error(), open))
	}
	options := client.Options{Job: line.parameter("CodexUITestClient", "Job"), Link: line["/url"]}
	if line["/testclient"] != "" {
		options.Port = cmp.Or(line["-tport"], defaultTestPort)
	}
	return client.Run(ctx, session, options, open)
}

// login reaches only this machine, which is the only place where a practice server can be.
func login(ctx context.Context, line commandLine, application string) (*remote.Session, error) {
	address, _, _ := strings.Cut(strings.ReplaceAll(line["/s"], "/", `\`), `\`)
	if host, _, err := net.SplitHostPort(address); err != nil || !isLoopback(host) {
		return nil, remote.ErrNoBase
	}
	return remote.Login(ctx, line["/s"], line["/n"], line["/p"], application)
}

func isLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

func runDevkit(ctx context.Context, line commandLine) error {
	session, err := login(ctx, line, remote.Manager)
	if err != nil {
		return err
	}
	defer session.Logout(context.WithoutCancel(ctx))
	port, _ := line.setting("mcpPort")
	_, repaired := line.setting("repaired")
	devkit.Run(ctx, devkit.Options{Port: cmp.Or(port, "8080"), Repaired: repaired})
	return nil
}

func runManager(ctx context.Context, line commandLine) error {
	parameter := func(key string) string { return line.parameter("CodexUITest", key) }
	host := cmp.Or(parameter("Host"), "127.0.0.1")
	switch {
	case parameter("Job") == "" || parameter("Scenario") != "":
		return errors.New("the practice base's manager takes its scenario from a job: /C CodexUITest;Job=ID")
	case !isLoopback(host):
		return errors.New("the practice base's client listens on loopback only")
	}
	session, err := login(ctx, line, remote.Manager)
	if err != nil {
		return err
	}
	defer session.Logout(context.WithoutCancel(ctx))
	return manager.Run(ctx, session, parameter("Job"), net.JoinHostPort(host, cmp.Or(parameter("Port"), defaultTestPort)))
}
