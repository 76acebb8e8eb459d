package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"oko/internal/config"
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/onec"
	"oko/internal/report"
	"oko/internal/runner"
	"oko/internal/verdict"
	"oko/scenarios"
)

func (c *cli) runCommand() *cobra.Command {
	var f runFlags
	var suite suiteFlags
	var heal healFlags
	cmd := &cobra.Command{
		Use:   lang.Text("run PATH…"),
		Short: lang.Text("Run scenario files and folders, with no model"),
		Args:  someArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			paths, err := scenarios.Find(args)
			problems := []error{err}
			files := make([]*scenarios.File, len(paths))
			for i, path := range paths {
				files[i], err = scenarios.Load(path)
				problems = append(problems, err)
			}
			if err := errors.Join(problems...); err != nil {
				return err
			}
			return c.execute(cmd, &f, func(setup runner.Setup, console *report.Console) (_ report.Summary, err error) {
				if setup.Healing, err = c.healing(&heal, setup.Config); err != nil {
					return report.Summary{}, err
				}
				if setup.Suite, err = suite.options(cmd, setup); err != nil {
					return report.Summary{}, runner.UsageError{Cause: err}
				}
				setup.Suite.Finished = func(s report.Summary, done, total int) {
					if total > 1 && s.Status != verdict.Skipped {
						console.Hear(journal.Event{Stage: "done", Message: lang.Sprintf("%d of %d, %s: %s", done, total, s.Outcome(), s.Name)})
					}
				}
				return runner.Run(cmd.Context(), setup, files)
			})
		},
	}
	f.add(cmd)
	f.addAll(cmd)
	suite.add(cmd)
	heal.add(cmd)
	return cmd
}

// suiteFlags say which scenarios run, and how.
type suiteFlags struct {
	runner.Suite
	shard, rerun string
}

// lastRun is the value of a bare --rerun-failed.
const lastRun = "the last run"

func (f *suiteFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVar(&f.Tags, "tag", nil, lang.Text("run only the files with this `TAG`; several mean any of them"))
	flags.StringSliceVar(&f.SkipTags, "skip-tag", nil, lang.Text("leave out the files with this `TAG`; may repeat"))
	flags.StringVar(&f.rerun, "rerun-failed", "", lang.Text("run only the files that did not pass last time, or with --rerun-failed=`DIR` in those results"))
	flags.Lookup("rerun-failed").NoOptDefVal = lastRun
	flags.StringVar(&f.shard, "shard", "", lang.Text("run the part `I/N` of the files, such as 2/4; oko report joins the parts"))
	flags.IntVar(&f.Workers, "workers", 1, lang.Text("run `N` scenarios at once, each with its own desktop and client"))
	flags.IntVar(&f.Retries, "retries", 0, lang.Text("run a scenario that has not passed up to `N` more times; a pass is then flaky"))
	flags.BoolVar(&f.FailOnFlaky, "fail-on-flaky", false, lang.Text("with --retries, exit with 1 if a scenario was flaky"))
	flags.IntVar(&f.MaxFailures, "max-failures", 0, lang.Text("skip the rest once `N` scenarios have not passed"))
	flags.BoolVar(&f.AcceptBaselines, "accept-baselines", false, lang.Text("make the screen the baseline of each assertScreenshot that has none, or a different one"))
	flags.BoolVar(&f.Fresh, "fresh", false, lang.Text("start the application anew for every scenario, even if the last one left it clean"))
}

// options refuses an empty value, which an unset variable in a CI job would give, and which would run everything.
func (f *suiteFlags) options(cmd *cobra.Command, setup runner.Setup) (options runner.Suite, err error) {
	given := cmd.Flags().Changed
	switch options = f.Suite; {
	case f.Workers == 0:
		return options, lang.Errorf("--workers must be at least 1")
	case given("tag") && len(f.Tags) == 0, given("rerun-failed") && f.rerun == "":
		return options, lang.Errorf("--tag and --rerun-failed= cannot be empty")
	case given("shard"):
		if options.Shard, err = runner.ParseShard(f.shard); err != nil {
			return options, err
		}
	}
	dir := f.rerun
	switch {
	case dir == "":
		return options, nil
	case dir == lastRun && given("shard"):
		return options, lang.Errorf("shards must share one list of failures: give --rerun-failed=DIR the results that oko report has merged")
	case dir == lastRun && setup.Out != "":
		dir = setup.Out
	case dir == lastRun:
		dir, err = report.Latest(setup.Config.Runs)
	}
	var earlier report.Summary
	if err == nil {
		earlier, err = report.ReadSummary(dir)
	}
	if options.Rerun = &earlier; err != nil {
		err = fmt.Errorf("--rerun-failed: %w", err)
	}
	return options, err
}

func (c *cli) demoCommand() *cobra.Command {
	f := runFlags{targetFlags: targetFlags{practice: builtIn}}
	cmd := &cobra.Command{
		Use:   "demo",
		Short: lang.Text("Replay a goods receipt on the practice base; needs no model and no 1C"),
		Args:  noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			file, err := scenarios.Parse("receipt.yaml", scenarios.Receipt())
			if err != nil {
				return err
			}
			return c.execute(cmd, &f, func(setup runner.Setup, _ *report.Console) (report.Summary, error) {
				return runner.Run(cmd.Context(), setup, []*scenarios.File{file})
			})
		},
	}
	f.add(cmd)
	f.addFaults(cmd)
	f.addBackEnd(cmd)
	return cmd
}

func (c *cli) validateCommand() *cobra.Command {
	return &cobra.Command{
		Use:   lang.Text("validate FILE…"),
		Short: lang.Text("Check scenarios, worker files and oko.yaml without starting anything"),
		Args:  someArgs,
		RunE: func(_ *cobra.Command, args []string) error {
			paths, err := scenarios.Find(args)
			problems := []error{err}
			for _, path := range paths {
				if err = validate(path); err == nil {
					c.printf("%s: valid\n", path)
				}
				problems = append(problems, err)
			}
			return errors.Join(problems...)
		},
	}
}

func validate(path string) (err error) {
	switch {
	case strings.EqualFold(filepath.Base(path), config.FileName):
		_, err = config.Load(path)
	case onec.IsWorkerFile(path):
		_, err = onec.LoadWorker(path)
	default:
		_, err = scenarios.Load(path)
	}
	return err
}
