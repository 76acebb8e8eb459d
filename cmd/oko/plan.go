package main

import (
	"github.com/spf13/cobra"

	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/plan"
	"oko/internal/report"
	"oko/internal/runner"
	"oko/internal/verdict"
)

func (c *cli) planCommand() *cobra.Command {
	var f doFlags
	var o plan.Options
	cmd := &cobra.Command{
		Use:     lang.Text("plan REQUIREMENT"),
		Short:   lang.Text("Split a requirement, a text or a Markdown file, into cases and record each"),
		Example: "  oko plan receipts.md --practice --allow-writes --prove --save tests/receipts\n  oko run tests/receipts --practice",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if len(args) != 1 {
				return lang.Errorf("plan takes the requirement as one argument, a file or a text in quotes; it got %d", len(args))
			}
			switch o.Requirement, err = plan.ReadRequirement(args[0]); {
			case err != nil:
				return err
			case !cmd.Flags().Changed("save"):
				o.Dir = plan.DefaultFolder(o.Requirement)
			case o.Dir == "":
				return lang.Errorf("--save cannot be empty")
			}
			return c.execute(cmd, &f.runFlags, func(setup runner.Setup, console *report.Console) (report.Summary, error) {
				task, err := c.task(cmd, &f, &setup.Config)
				if err != nil {
					return report.Summary{}, runner.UsageError{Cause: err}
				}
				o.Providers, o.Allowed, o.Answer = task.Providers, task.Allowed, c.answerer(console)
				setup.Suite.Finished = func(s report.Summary, done, total int) {
					if s.Status != verdict.Skipped {
						console.Hear(journal.Event{Stage: "done", Message: lang.Sprintf("%d of %d, %s: %s", done, total, s.Outcome(), s.Name)})
					}
				}
				result, err := plan.Run(cmd.Context(), setup, o)
				if !f.json {
					c.printLines("", result.Text)
				}
				return result.Summary, err
			})
		},
	}
	f.add(cmd)
	f.addAll(cmd)
	addModelFlags(cmd, &f.model)
	flags := cmd.Flags()
	flags.Lookup("timeout").Usage = lang.Text("time limit of the planning, and of each case, such as 90s (default 15m)")
	flags.StringVar(&o.Dir, "save", "", lang.Text("write plan.md and the scenarios to `DIR`, or resume the plan there (default: a folder under oko-plans)"))
	flags.BoolVar(&o.Replace, "force", false, lang.Text("plan anew, in place of the folder's plan and its scenarios"))
	flags.BoolVar(&o.Prove, "prove", false, lang.Text("replay each scenario even if that does the work twice"))
	flags.IntVar(&f.maxSteps, "max-steps", 0, lang.Text("fail a case after `N` replies of the model (default 50)"))
	flags.IntVar(&f.maxTokens, "max-tokens", 0, lang.Text("fail a case once it has spent `N` tokens (default: no limit)"))
	flags.BoolVar(&f.writes, "allow-writes", false, lang.Text("let the cases save and post in 1C"))
	flags.BoolVar(&f.deletes, "allow-deletes", false, lang.Text("with --allow-writes, let them delete and mark for deletion too"))
	return cmd
}
