package main

import (
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"oko/internal/config"
	"oko/internal/onec"
	"oko/internal/report"
	"oko/internal/runner"
	"oko/scenarios"
)

func (c *cli) runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run PATH…",
		Short: "Run scenario files and folders, with no model",
		Args:  cobra.MinimumNArgs(1),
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
			return c.runFiles(cmd, &f, files...)
		},
	}
	f.add(cmd)
	f.addAll(cmd)
	return cmd
}

func (c *cli) runFiles(cmd *cobra.Command, f *runFlags, files ...*scenarios.File) error {
	return c.execute(cmd, f, func(setup runner.Setup, _ *report.Console) (report.Summary, error) {
		return runner.Run(cmd.Context(), setup, files)
	})
}

func (c *cli) demoCommand() *cobra.Command {
	f := runFlags{targetFlags: targetFlags{practice: builtIn}}
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Replay a goods receipt on the practice base; needs no model and no 1C",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			file, err := scenarios.Parse("receipt.yaml", scenarios.Receipt())
			if err != nil {
				return err
			}
			return c.runFiles(cmd, &f, file)
		},
	}
	f.add(cmd)
	f.addFaults(cmd)
	return cmd
}

func (c *cli) validateCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "validate FILE…",
		Short: "Check scenarios, worker files and oko.yaml without starting anything",
		Args:  cobra.MinimumNArgs(1),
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
	case filepath.Base(path) == config.FileName:
		_, err = config.Load(path)
	case onec.IsWorkerFile(path):
		_, err = onec.LoadWorker(path)
	default:
		_, err = scenarios.Load(path)
	}
	return err
}
