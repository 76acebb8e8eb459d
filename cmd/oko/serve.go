package main

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"oko/internal/config"
	"oko/internal/jobs"
	"oko/internal/lang"
	"oko/internal/mcp"
	"oko/internal/server"
	"oko/internal/verdict"
	"oko/internal/workbench"
)

func (c *cli) serveCommand() *cobra.Command {
	var f serverFlags
	var addr string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: lang.Text("Serve the workbench, with MCP at /mcp"),
		Long: lang.Text("Serve the workbench, with MCP over Streamable HTTP at /mcp.\n\n" +
			"Every request needs a token: OKO_TOKEN, or one from server.tokens in oko.yaml. With neither, one is made up and printed.\n" +
			"--allow-writes, --secret and --folder apply to OKO_TOKEN and to the printed token."),
		Args: noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.serve(cmd, &f, addr) },
	}
	f.add(cmd, config.FolderOf(config.DefaultCaller))
	cmd.Flags().StringVar(&addr, "addr", "", lang.Text("listen on `HOST:PORT` (default 127.0.0.1:8765)"))
	return cmd
}

func (c *cli) serve(cmd *cobra.Command, f *serverFlags, addr string) error {
	settings, targets, err := c.offer(cmd, f)
	if err != nil {
		return err
	}
	settings.Server.Addr = cmp.Or(addr, settings.Server.Addr)
	keys, madeUp, err := c.keys(f, settings.Server.Tokens, targets)
	if err != nil {
		return err
	}
	door := server.New(settings.Server, keys)
	listener, url, err := door.Listen(cmd.Context())
	if err != nil {
		return err
	}
	defer listener.Close() //nolint:errcheck // Serve has closed it, unless the queue did not open
	var callers []*jobs.Caller
	for _, key := range keys {
		callers = append(callers, key.Caller)
	}
	queue, err := c.queue(f, settings, callers...)
	if err != nil {
		return err
	}
	defer queue.Close()

	door.HandleBearer("/mcp", mcp.Handler(queue, callers, settings.Server.Limits.Body))
	workbench.Mount(door, queue, settings.Server.Limits)

	c.printf("Workbench: %s/\nMCP:       %s/mcp\n", url, url)
	if madeUp != "" {
		c.printf("Token:     %s\n", madeUp)
	}
	if err := door.Serve(cmd.Context(), listener, c.stderr); err != nil {
		return verdict.Errorf(verdict.Broken, "ServerFailure", "%v", err)
	}
	return nil
}

// keys returns the tokens that open the server. It makes one up if the user has given none.
func (c *cli) keys(f *serverFlags, tokens []config.Token, targets []jobs.Target) (keys []server.Key, madeUp string, err error) {
	own := strings.TrimSpace(c.getenv("OKO_TOKEN"))
	if own == "" && len(tokens) == 0 {
		madeUp = rand.Text()
	}
	if own = cmp.Or(own, madeUp); own != "" {
		caller, err := f.caller(config.DefaultCaller, targets)
		if err != nil {
			return nil, "", err
		}
		// It is the token of the person who started the server.
		caller.Attended = true
		keys = append(keys, server.Key{Token: own, Caller: caller})
	}
	for _, token := range tokens {
		if token, err = token.Filled(c.vault); err != nil {
			return nil, "", err
		}
		key := server.Key{Token: strings.TrimSpace(token.Token)}
		if key.Token == "" || slices.ContainsFunc(keys, func(k server.Key) bool { return k.Token == key.Token }) {
			return nil, "", lang.Errorf("token %s is empty, or the same as another", token.Name)
		}
		if key.Caller, err = holderOf(token, targets); err != nil {
			return nil, "", err
		}
		keys = append(keys, key)
	}
	return keys, madeUp, nil
}
