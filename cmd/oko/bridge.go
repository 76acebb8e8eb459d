package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"oko/internal/config"
	"oko/internal/lang"
	"oko/internal/report"
	"oko/internal/secret"
	"oko/internal/verdict"
	"oko/testclient/bridge"
)

const maxRequestBytes = 1 << 20

func (c *cli) bridgeCommand() *cobra.Command {
	var f targetFlags
	var configFile string
	cmd := &cobra.Command{
		Use:   lang.Text("bridge COMMAND [FIELD=TEXT | FIELD:=JSON]…"),
		Short: lang.Text("Send one server command to the bridge and print its answer"),
		Long:  lang.Text("Send one server command to the bridge and print its answer.\nCOMMAND is a name, a whole JSON request, or - for a request on standard input."),
		Example: "  oko bridge Health --practice\n" +
			`  oko bridge Query text="ВЫБРАТЬ Наименование ИЗ Справочник.Склады" limit:=5 --base trade`,
		Args: someArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			request, err := c.bridgeRequest(args)
			if err != nil {
				return err
			}
			settings, err := config.Load(configFile)
			if err != nil {
				return err
			}
			chosen, release, err := c.target(cmd, &f, settings)
			if err != nil {
				return err
			}
			defer release()
			if chosen.Bridge() == nil {
				return lang.Errorf("%s has no bridge: give it one under bases in oko.yaml", chosen)
			}
			return c.send(cmd.Context(), chosen.Bridge(), request)
		},
	}
	f.addBases(cmd)
	cmd.Flags().StringVar(&configFile, "config", "", lang.Text("read settings from `FILE` instead of ./oko.yaml"))
	cmd.Flags().Bool("json", true, lang.Text("the answer is always JSON"))
	return cmd
}

func (c *cli) bridgeRequest(args []string) (json.RawMessage, error) {
	fields := map[string]json.RawMessage{}
	fields["command"], _ = json.Marshal(args[0]) // a string always encodes
	for i, arg := range args {
		whole := []byte(arg)
		name, value, isField := strings.Cut(arg, "=")
		var err error
		switch {
		case arg == "-":
			if whole, err = io.ReadAll(io.LimitReader(c.stdin, maxRequestBytes)); err != nil {
				return nil, err
			}
			fallthrough
		case strings.HasPrefix(strings.TrimSpace(arg), "{"):
			if i == 0 {
				delete(fields, "command")
			}
			if err := json.Unmarshal(whole, &fields); err != nil {
				return nil, lang.Errorf("the request is not a JSON object of at most %d MiB: %w", maxRequestBytes>>20, err)
			}
		case i == 0:
		case !isField:
			return nil, lang.Errorf("%q is not a field: write FIELD=TEXT or FIELD:=JSON", arg)
		case strings.HasSuffix(name, ":"):
			if fields[strings.TrimSuffix(name, ":")] = json.RawMessage(value); !json.Valid([]byte(value)) {
				return nil, lang.Errorf("the value of %s= is not JSON", name)
			}
		default:
			fields[name], _ = json.Marshal(value) // a string always encodes
		}
	}
	if fields["command"] == nil {
		return nil, lang.Errorf(`the request has no "command"`)
	}
	request, err := json.Marshal(fields)
	if err == nil {
		err = c.vault.Admit(string(request))
	}
	if err != nil {
		return nil, err
	}
	return secret.FillIn(json.RawMessage(request), c.vault.Fill)
}

func (c *cli) send(ctx context.Context, service *bridge.Service, request json.RawMessage) error {
	answer, err := service.Command(ctx, request)
	if refusal, ok := errors.AsType[*bridge.CommandError](err); ok {
		return verdict.Errorf(verdict.Failed, "CommandFailure", "%v", refusal)
	}
	if err != nil {
		return verdict.Of(verdict.Cause(ctx, err))
	}
	written, err := report.JSON(json.RawMessage(c.vault.MaskJSON(answer)))
	c.printf("%s", written)
	return err
}
