package main

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"oko/desktop"
	"oko/internal/config"
	"oko/internal/jobs"
	"oko/internal/lang"
	"oko/internal/meaning"
	"oko/internal/model"
	"oko/internal/secret"
	"oko/internal/target"
)

// serverFlags are common to `oko mcp` and `oko serve`. They say what the caller without a named token may do.
type serverFlags struct {
	settingFlags
	targetFlags
	model           config.ModelFlags
	out, folder     string
	timeout         time.Duration
	secrets         []string
	writes, deletes bool
}

func (f *serverFlags) add(cmd *cobra.Command, folder string) {
	f.settingFlags.add(cmd)
	f.addAll(cmd)
	addModelFlags(cmd, &f.model)
	flags := cmd.Flags()
	flags.StringVar(&f.out, "out", "", lang.Text("keep jobs and their results under `DIR` (default oko-runs)"))
	flags.DurationVar(&f.timeout, "timeout", 0, lang.Text("time limit of a case, such as 90s (default 15m)"))
	flags.StringVar(&f.folder, "folder", folder, lang.Text("the only `DIR` whose scenarios and pictures the caller reads and writes"))
	flags.StringArrayVar(&f.secrets, "secret", nil, lang.Text("let the caller use ${env:`NAME`}; may repeat"))
	flags.BoolVar(&f.writes, "allow-writes", false, lang.Text("let the caller save and post in 1C"))
	flags.BoolVar(&f.deletes, "allow-deletes", false, lang.Text("with --allow-writes, let it delete and mark for deletion too"))
}

// offer returns the settings, and the targets on offer with the default first.
func (c *cli) offer(cmd *cobra.Command, f *serverFlags) (config.Config, []jobs.Target, error) {
	settings, err := f.load(cmd)
	switch {
	case err != nil:
		return settings, nil, err
	case cmd.Flags().Changed("timeout") && f.timeout <= 0:
		return settings, nil, lang.Errorf("--timeout must be above zero")
	case f.deletes && !f.writes:
		return settings, nil, lang.Errorf("--allow-deletes goes with --allow-writes")
	}
	settings.Runs, settings.Limits.Time.Duration = cmp.Or(f.out, settings.Runs), cmp.Or(f.timeout, settings.Limits.Time.Duration)
	if settings.Desktop == desktop.Current {
		// There is one real mouse.
		settings.Server.Limits.Desktops = 1
	}

	var targets []jobs.Target
	if f.given() > 0 || len(f.faults) > 0 {
		_, release, err := c.target(cmd, &f.targetFlags, settings)
		if err != nil {
			return settings, nil, err
		}
		release()
		targets = append(targets, jobs.Target{Name: f.targetName(), Target: f.described()})
	}
	listed := maps.Clone(settings.Server.Targets)
	if len(listed)+len(targets) == 0 {
		listed = map[string]config.Target{"practice": {Practice: builtIn}}
		for name := range settings.Bases {
			listed[name] = config.Target{Base: name}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(listed)) {
		if !slices.ContainsFunc(targets, func(t jobs.Target) bool { return t.Name == name }) {
			targets = append(targets, jobs.Target{Name: name, Target: listed[name]})
		}
	}
	return settings, targets, nil
}

func (f *targetFlags) targetName() string {
	switch {
	case f.practice != "":
		return "practice"
	case f.app != "":
		return "app"
	}
	return cmp.Or(f.base, "worker")
}

// caller is the one that the flags describe.
func (f *serverFlags) caller(name string, targets []jobs.Target) (*jobs.Caller, error) {
	folder, err := filepath.Abs(f.folder)
	caller := &jobs.Caller{Name: name, Targets: targets, Secrets: f.secrets, Folder: folder}
	switch {
	case f.deletes:
		caller.Allowed = meaning.Deletes
	case f.writes:
		caller.Allowed = meaning.Writes
	}
	return caller, err
}

// holderOf is the caller that a token of the configuration describes.
func holderOf(t config.Token, targets []jobs.Target) (*jobs.Caller, error) {
	folder, err := filepath.Abs(t.Folder)
	caller := &jobs.Caller{
		Name: t.Name, Secrets: t.Secrets, Folder: folder, Allowed: t.Allow.Risk, Attended: t.Attended,
		Callback: t.Callback, CallbackToken: t.CallbackToken,
	}
	if t.Targets == nil {
		caller.Targets = targets
	}
	for _, name := range t.Targets {
		i := slices.IndexFunc(targets, func(t jobs.Target) bool { return t.Name == name })
		if i < 0 {
			return nil, lang.Errorf("token %s: %q is not among the server's targets", t.Name, name)
		}
		caller.Targets = append(caller.Targets, targets[i])
	}
	return caller, err
}

func (c *cli) queue(f *serverFlags, settings config.Config, callers ...*jobs.Caller) (*jobs.Queue, error) {
	return jobs.New(jobs.Options{
		Config: settings, Callers: callers, Warn: c.complain,
		NewVault: func() *secret.Vault {
			vault := secret.NewVault(c.lookupEnv)
			vault.Hide(c.getenv("OPENAI_API_KEY"))
			return vault
		},
		Target: func(t config.Target, vault *secret.Vault) (target.Target, func(), error) {
			return c.openTarget(t, settings, vault)
		},
		Models: func(vault *secret.Vault) ([]model.Provider, error) { return settings.Models(f.model, c.getenv, vault) },
	})
}
