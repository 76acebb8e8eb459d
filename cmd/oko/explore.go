package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"oko/internal/config"
	"oko/internal/explore"
	"oko/internal/lang"
	"oko/internal/report"
	"oko/internal/runner"
)

func (c *cli) exploreCommand() *cobra.Command {
	var f runFlags
	var model config.ModelFlags
	var o explore.Options
	cmd := &cobra.Command{
		Use:     "explore",
		Short:   lang.Text("Walk an unknown application and report what is broken"),
		Example: "  oko explore --practice --fault dead-button --out walk\n  oko run walk/smoke --practice",
		Args:    noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return c.execute(cmd, &f, func(setup runner.Setup, _ *report.Console) (report.Summary, error) {
				var err error
				switch {
				case cmd.Flags().Changed("goal") && o.Goal == "":
					err = lang.Errorf("the goal is empty")
				case o.Goal != "":
					o.Providers, err = setup.Config.Models(model, c.getenv, c.vault)
				}
				if err != nil {
					return report.Summary{}, runner.UsageError{Cause: err}
				}
				o.MaxTokens = cmp.Or(o.MaxTokens, setup.Config.Limits.Tokens)
				result, err := explore.Run(cmd.Context(), setup, o)
				if !f.json && result.Text != "" {
					c.printf("%s\n", result.Text)
					// The findings say more than a diagnosis of the whole run.
					result.Summary.Triage = nil
				}
				return result.Summary, err
			})
		},
	}
	f.add(cmd)
	f.addAll(cmd)
	addModelFlags(cmd, &model)
	flags := cmd.Flags()
	flags.Lookup("timeout").Usage = lang.Text("end the walk after this time, such as 5m, and say what is left (default 15m)")
	flags.StringArrayVar(&o.Include, "include", nil, lang.Text("walk only what has `TEXT` in its caption, title or metadata name; * is any text; may repeat"))
	flags.StringArrayVar(&o.Exclude, "exclude", nil, lang.Text("keep away from what has `TEXT` in its caption, title or metadata name; may repeat"))
	flags.BoolVar(&o.AllowWrites, "allow-writes", false, lang.Text("also fill, save and post new objects, and then mark them for deletion"))
	flags.IntVar(&o.MaxSteps, "max-steps", 0, lang.Text("end the walk after `N` clicks and keys (default: no limit)"))
	flags.IntVar(&o.MaxTokens, "max-tokens", 0, lang.Text("end the model's turn once `N` tokens are spent (default: no limit)"))
	flags.DurationVar(&o.Slow, "slow", 0, lang.Text("report a form that takes longer than this to appear (default 5s)"))
	flags.StringVar(&o.Goal, "goal", "", lang.Text("have a model go to the area that `TEXT` names and try what a tester would"))
	flags.StringVar(&o.Previous, "previous", "", lang.Text("compare with the walk in `DIR` (default: the one in --out, if any)"))
	flags.BoolVar(&o.Resume, "resume", false, lang.Text("go on with what the earlier walk left"))
	return cmd
}
