// Command oko tests 1C:Enterprise applications, and any desktop program, by sight.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"oko/internal/lang"
	"oko/internal/practice"
	"oko/internal/secret"
	"oko/internal/terminal"
	"oko/internal/verdict"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// A second Ctrl+C ends Oko at once. The desktop's supervisor still cleans up.
	context.AfterFunc(ctx, stop)
	// A reader of the output that goes away must not end a run before its files are written.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	if len(os.Args) > 1 && strings.EqualFold(os.Args[1], "ENTERPRISE") {
		// Started with 1C's command line, this binary is the practice base's platform.
		os.Exit(practice.Main(ctx, os.Args[1:], os.Stderr))
	}
	if os.Getenv("GOGC") == "" {
		// The heap is mostly frames, which hold no pointers and cost the collector next to nothing.
		debug.SetGCPercent(15)
	}
	terminal.Prepare()
	os.Exit(newCLI(os.Stdin, os.Stdout, os.Stderr, os.LookupEnv).run(ctx, os.Args[1:]))
}

// cli is all that the commands know of the outside.
type cli struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	lookupEnv      func(string) (string, bool)
	vault          *secret.Vault
}

func newCLI(stdin io.Reader, stdout, stderr io.Writer, lookupEnv func(string) (string, bool)) *cli {
	c := &cli{stdin: stdin, stdout: stdout, stderr: stderr, lookupEnv: lookupEnv, vault: secret.NewVault(lookupEnv)}
	c.vault.Hide(c.getenv("OPENAI_API_KEY"))
	return c
}

func (c *cli) getenv(name string) string {
	value, _ := c.lookupEnv(name)
	return value
}

func (c *cli) printf(format string, args ...any) {
	_, _ = io.WriteString(c.stdout, lang.Sprintf(format, args...)) // the exit code still tells the result
}

func (c *cli) complain(err error) {
	_, _ = fmt.Fprintf(c.stderr, "oko: %s\n", c.vault.Mask(lang.Sprintf("%v", err))) // there is nowhere else to say it
}

// exit ends a command that has already said all that it has to say.
type exit int

func (e exit) Error() string { return fmt.Sprintf("exit code %d", int(e)) }

func (c *cli) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "oko",
		Short: lang.Text("Oko tests 1C:Enterprise applications, and any desktop program, by sight"),
		Long: lang.Text("Oko tests 1C:Enterprise applications, and any desktop program, by sight, on a hidden desktop.\n\n" +
			"Exit codes: 0 passed, 1 failed, 2 bad usage, 3 broken, 4 unverified, 130 interrupted."),
		SilenceUsage: true, SilenceErrors: true,
	}
	root.AddCommand(c.demoCommand(), c.doCommand(), c.runCommand(), c.reportCommand(), c.filmCommand(), c.validateCommand(), c.parseCommand(), c.lookCommand(), c.reviewCommand(),
		c.planCommand(), c.exploreCommand(), c.bridgeCommand(), c.mcpCommand(), c.serveCommand(), c.initCommand(), c.doctorCommand())
	addLanguageFlag(root)
	c.addVersion(root)
	c.addCompletions(root)
	return root
}

// run returns the exit code. An error that is not a verdict is bad usage: nothing was started.
func (c *cli) run(ctx context.Context, args []string) int {
	err := c.chooseLanguage(args)
	root := c.root()
	root.SetArgs(args)
	root.SetOut(c.stdout)
	root.SetErr(c.stderr)

	if err = cmp.Or(err, translateCobra(root, args)); err == nil {
		err = root.ExecuteContext(ctx)
	}
	if code, ok := errors.AsType[exit](err); ok || err == nil {
		return int(code)
	}
	c.complain(err)
	if reason, ok := errors.AsType[*verdict.Error](err); ok {
		return reason.Status.ExitCode()
	}
	return verdict.ExitUsage
}
