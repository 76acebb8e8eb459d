package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"oko/internal/config"
	"oko/internal/doctor"
	"oko/internal/lang"
	"oko/internal/mcp"
	"oko/internal/report"
	"oko/internal/verdict"
)

func (c *cli) mcpCommand() *cobra.Command {
	var f serverFlags
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: lang.Text("Serve MCP on standard input and output, for a coding agent"),
		Long: lang.Text("Serve MCP on standard input and output, for a coding agent.\n\n" +
			"It offers the target that the flags name and those of server.targets in oko.yaml; with none of them, the bases of\n" +
			"oko.yaml and the practice base. The agent cannot save or post in 1C without --allow-writes."),
		Example: "  oko mcp --base trade --folder tests/ui",
		Args:    noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			settings, targets, err := c.offer(cmd, &f)
			if err != nil {
				return err
			}
			caller, err := f.caller(config.StdioCaller, targets)
			if err != nil {
				return err
			}
			queue, err := c.queue(&f, settings, caller)
			if err != nil {
				return err
			}
			defer queue.Close()
			if err := mcp.ServeStdio(cmd.Context(), queue, caller, c.stdin, c.stdout, settings.Server.Limits.Body); err != nil {
				return verdict.Errorf(verdict.Broken, "ServerFailure", "%v", err)
			}
			return nil
		},
	}
	f.add(cmd, ".")
	return cmd
}

func (c *cli) doctorMCP(ctx context.Context, f *doctorFlags) error {
	if f.live || f.given() > 0 {
		return lang.Errorf("--mcp goes with neither --live nor a target")
	}
	token := strings.TrimSpace(c.getenv("OKO_TOKEN"))
	address, err := doctor.ParseMCP(f.mcp, token)
	if err != nil {
		return err
	}
	table := findingTable{cli: c, console: report.NewConsole(c.stderr), json: f.json}
	doctor.MCP(ctx, doctor.MCPServer{URL: address, Token: token, Tools: mcp.Tools}, table.add)
	return exit(table.finish(ctx).ExitCode())
}
