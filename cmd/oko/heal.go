package main

import (
	"github.com/spf13/cobra"

	"oko/internal/config"
	"oko/internal/lang"
	"oko/internal/runner"
)

// healFlags let `oko run` repair scenarios.
type healFlags struct {
	heal, write, failOnHeal, prove bool
	model                          config.ModelFlags
}

func (f *healFlags) add(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.heal, "heal", false, lang.Text("let a model repair a step whose target was renamed or moved"))
	cmd.Flags().BoolVar(&f.write, "write", false, lang.Text("with --heal, apply a proved repair to its file"))
	cmd.Flags().BoolVar(&f.failOnHeal, "fail-on-heal", false, lang.Text("with --heal, exit with 1 if a scenario had to be healed"))
	cmd.Flags().BoolVar(&f.prove, "prove", false, lang.Text("with --heal, run a scenario again even if it writes and has no clean-up"))
	addModelFlags(cmd, &f.model)
}

// healing returns the value for runner.Setup.Healing, which is nil without --heal. Its error is a runner.UsageError.
func (c *cli) healing(f *healFlags, settings config.Config) (*runner.Healing, error) {
	if !f.heal {
		if f.write || f.failOnHeal || f.prove || f.model != (config.ModelFlags{}) {
			return nil, runner.UsageError{Cause: lang.Errorf("--write, --fail-on-heal, --prove, --model and --family go with --heal")}
		}
		return nil, nil
	}
	providers, err := settings.Models(f.model, c.getenv, c.vault)
	if err != nil {
		return nil, runner.UsageError{Cause: err}
	}
	return &runner.Healing{Providers: providers, Write: f.write, FailOnHeal: f.failOnHeal, Repeat: f.prove}, nil
}
