package main

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	"oko/internal/config"
	"oko/internal/excerpt"
	"oko/internal/lang"
	"oko/internal/report"
	"oko/internal/verdict"
	"oko/testclient/bridge"
)

func (c *cli) reportCommand() *cobra.Command {
	var out string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   lang.Text("report DIR…"),
		Short: lang.Text("Merge the results of shards, or of any runs, into one report and one verdict"),
		Args:  someArgs,
		RunE: func(_ *cobra.Command, dirs []string) error {
			merger, err := report.NewMerger(dirs)
			if err != nil {
				return err
			}
			runID := bridge.NewJobID()
			if out == "" {
				settings, err := config.Load("")
				if err != nil {
					return err
				}
				out = filepath.Join(settings.Runs, time.Now().Format("20060102-150405-")+runID[:4])
			}
			summary, err := merger.Write(out, runID)
			if summary.Status == "" {
				return err
			}
			return c.conclude(summary, err, asJSON)
		},
	}
	cmd.Flags().StringVar(&out, "out", "", lang.Text("write the merged results to `DIR` (default: a new folder under oko-runs)"))
	cmd.Flags().BoolVar(&asJSON, "json", false, lang.Text("print summary.json on standard output"))
	return cmd
}

// conclude prints how a run ended, and what of it could not be stored.
func (c *cli) conclude(summary report.Summary, unstored error, asJSON bool) error {
	if unstored != nil {
		c.complain(unstored)
	}
	if asJSON {
		written, _ := report.JSON(summary) // plain data
		c.printf("%s", written)
	} else {
		c.printSummary(summary)
	}
	return exit(summary.Status.ExitCode())
}

func (c *cli) printSummary(s report.Summary) {
	for _, scenario := range s.Scenarios {
		name := excerpt.Line(scenario.Name, 100)
		if scenario.TestClientBatches > 0 {
			name += lang.Sprintf(" (TestClient batches: %d)", scenario.TestClientBatches)
		}
		c.printf("%-11s %s\n", scenario.Outcome(), name)
		if scenario.Error != nil && scenario.Status != verdict.Skipped {
			c.printLines("    ", scenario.Error.Message)
		}
		c.printLines("    ", scenario.Account())
	}
	var tallies []string
	for _, t := range s.Tallies() {
		tallies = append(tallies, t.InList())
	}
	for _, problem := range s.Problems {
		c.printf("%-11s the suite: %s\n", problem.Status, excerpt.Line(problem.Message, 1000))
	}
	if len(tallies) > 0 {
		c.printf("Scenarios: %s\n", strings.Join(tallies, ", "))
	}
	if scope := s.Scope(); scope != "" {
		c.printf("This covers %s.\n", excerpt.Line(scope, 1000))
	}
	if s.Error == nil {
		c.printf("%s\n", s.Outcome())
	} else {
		c.printf("%s: %s\n", s.Outcome(), excerpt.Line(s.Error.Message, 4000))
	}
	c.printLines("", s.Account())
	c.printf("Steps: %d, model calls: %d, TestClient batches: %d, time: %.1f s\nReport: %s\n",
		s.Steps, s.ModelCalls, s.TestClientBatches, float64(s.DurationMs)/1000, cmp.Or(s.Artifacts.Report, lang.Text("could not be written")))
}

// printLines keeps the spaces that a diff needs, and nothing that a terminal would obey.
func (c *cli) printLines(indent, text string) {
	for line := range strings.Lines(text) {
		c.printf("%s%s\n", indent, excerpt.Head(strings.Map(func(r rune) rune {
			if unicode.IsControl(r) && r != '\t' {
				return -1
			}
			return r
		}, line), 1000))
	}
}
