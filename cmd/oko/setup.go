package main

import (
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"oko/internal/config"
	"oko/internal/doctor"
	"oko/internal/excerpt"
	"oko/internal/report"
	"oko/internal/verdict"
)

func (c *cli) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init",
		Short: "Write a commented oko.yaml",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			file, err := os.OpenFile(config.FileName, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
			if errors.Is(err, fs.ErrExist) {
				return fmt.Errorf("%s already exists and is left as it is", config.FileName)
			}
			if err != nil {
				return err
			}
			_, err = file.Write(config.Template)
			if err = errors.Join(err, file.Close()); err != nil {
				return errors.Join(err, os.Remove(config.FileName))
			}
			c.printf("Wrote %s. Set a model in it, then run `oko doctor`.\n", config.FileName)
			return nil
		},
	}
}

type doctorFlags struct {
	settingFlags
	targetFlags
	model config.ModelFlags
	json  bool
}

func (c *cli) doctorCommand() *cobra.Command {
	var f doctorFlags
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the machine, the model and the base",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			settings, err := f.load(cmd)
			if err != nil {
				return err
			}
			patient := doctor.Patient{Screen: image.Point(settings.Screen), Tesseract: settings.Tesseract}
			if patient.Providers, err = settings.Models(f.model, c.getenv, c.vault); err != nil && !errors.Is(err, config.ErrNoModel) {
				return err
			}
			if f.given() > 0 {
				var release func()
				if patient.Target, release, err = c.target(cmd, &f.targetFlags, settings); err != nil {
					return err
				}
				defer release()
			}
			return c.examine(cmd, patient, f.json)
		},
	}
	f.add(cmd)
	f.addBases(cmd)
	addModelFlags(cmd, &f.model)
	cmd.Flags().BoolVar(&f.json, "json", false, "print the findings as JSON")
	return cmd
}

func (c *cli) examine(cmd *cobra.Command, patient doctor.Patient, asJSON bool) error {
	status := verdict.Passed
	var findings []doctor.Finding
	for finding := range doctor.Examine(cmd.Context(), patient) {
		finding.Detail = c.vault.Mask(finding.Detail)
		findings = append(findings, finding)
		if finding.Level == doctor.Problem {
			status = verdict.Broken
		}
		if asJSON {
			continue
		}
		c.printf("%-8s %s: %s\n", finding.Level, finding.Subject, excerpt.Line(finding.Detail, 2000))
		if finding.Fix != "" {
			c.printf("%-8s %s\n", "", finding.Fix)
		}
	}
	if asJSON {
		written, _ := report.JSON(findings) // only strings
		c.printf("%s", written)
	}
	if cmd.Context().Err() != nil {
		status = verdict.Interrupted
	}
	return exit(status.ExitCode())
}
