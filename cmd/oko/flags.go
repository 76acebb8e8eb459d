package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"oko/internal/config"
	"oko/internal/lang"
	"oko/internal/report"
	"oko/internal/runner"
)

// settingFlags override oko.yaml.
type settingFlags struct {
	config, screen, desktop string
}

func (f *settingFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.config, "config", "", lang.Text("read settings from `FILE` instead of ./oko.yaml"))
	cmd.Flags().StringVar(&f.screen, "screen", "", lang.Text("size of the hidden desktop, as `WxH` (default 1280x768); not on Windows"))
	cmd.Flags().StringVar(&f.desktop, "desktop", "", lang.Text("`MODE` hidden (default), or on Windows current: your real screen, mouse and keyboard"))
}

func (f *settingFlags) load(cmd *cobra.Command) (config.Config, error) {
	settings, err := config.Load(f.config)
	if cmd.Flags().Changed("screen") {
		if sizeErr := settings.Screen.UnmarshalText([]byte(f.screen)); sizeErr != nil {
			err = errors.Join(err, fmt.Errorf("--screen: %w", sizeErr))
		}
	}
	if cmd.Flags().Changed("desktop") {
		err = errors.Join(err, settings.Desktop.UnmarshalText([]byte(f.desktop)))
	}
	settings.Lang = lang.Current()
	return settings, errors.Join(err, settings.Desktop.Check())
}

func addModelFlags(cmd *cobra.Command, f *config.ModelFlags) {
	cmd.Flags().StringVar(&f.Model, "model", "", lang.Text("`NAME` of the model, instead of OPENAI_MODEL"))
	cmd.Flags().StringVar(&f.Family, "family", "", lang.Text("the model's action language `F`; guessed from its name"))
}

// runFlags are common to the commands that run something.
type runFlags struct {
	settingFlags
	targetFlags
	out     string
	timeout time.Duration
	json    bool
}

func (f *runFlags) add(cmd *cobra.Command) {
	f.settingFlags.add(cmd)
	cmd.Flags().StringVar(&f.out, "out", "", lang.Text("write results to `DIR` (default: a new folder under oko-runs)"))
	cmd.Flags().DurationVar(&f.timeout, "timeout", 0, lang.Text("time limit of a task or a scenario, such as 90s (default 15m)"))
	cmd.Flags().BoolVar(&f.json, "json", false, lang.Text("print summary.json on standard output"))
}

// execute sets a run up from the flags, hands it to start, and prints how it ended.
func (c *cli) execute(cmd *cobra.Command, f *runFlags, start func(runner.Setup, *report.Console) (report.Summary, error)) error {
	settings, err := f.load(cmd)
	if err != nil {
		return err
	}
	if cmd.Flags().Changed("timeout") && f.timeout <= 0 {
		return lang.Errorf("--timeout must be above zero")
	}
	chosen, release, err := c.target(cmd, &f.targetFlags, settings)
	if err != nil {
		return err
	}
	defer release()
	settings.Limits.Time.Duration = cmp.Or(f.timeout, chosen.TimeLimit(), settings.Limits.Time.Duration)

	ctx, interrupt := context.WithCancel(cmd.Context())
	defer interrupt()
	cmd.SetContext(ctx)
	console := report.NewConsole(c.stderr)
	summary, err := start(runner.Setup{Config: settings, Target: chosen, Vault: c.vault, Out: f.out, Listener: console.Hear, Interrupt: interrupt}, console)
	if errors.As(err, new(runner.UsageError)) {
		return err
	}
	return c.conclude(summary, err, f.json)
}
