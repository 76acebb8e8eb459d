package main

import (
	"cmp"
	"context"
	"errors"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"oko/desktop"
	"oko/internal/config"
	"oko/internal/doctor"
	"oko/internal/excerpt"
	"oko/internal/lang"
	"oko/internal/report"
	"oko/internal/verdict"
)

func (c *cli) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init",
		Short: lang.Text("Write a commented oko.yaml"),
		Args:  noArgs,
		RunE: func(*cobra.Command, []string) error {
			file, err := os.OpenFile(config.FileName, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
			if errors.Is(err, fs.ErrExist) {
				return lang.Errorf("%s already exists and is left as it is", config.FileName)
			}
			if err != nil {
				return err
			}
			_, err = file.Write(config.Template(lang.Current()))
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
	model        config.ModelFlags
	json, live   bool
	list, bundle string
	mcp          string
}

func (c *cli) doctorCommand() *cobra.Command {
	var f doctorFlags
	cmd := &cobra.Command{
		Use:     "doctor",
		Short:   lang.Text("Check the machine, the model and the base"),
		Example: "  oko doctor\n  oko doctor --live --base trade",
		Args:    noArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return c.doctor(cmd, &f) },
	}
	f.add(cmd)
	f.addBases(cmd)
	addModelFlags(cmd, &f.model)
	cmd.Flags().BoolVar(&f.json, "json", false, lang.Text("print the findings as JSON"))
	cmd.Flags().StringVar(&f.mcp, "mcp", "", lang.Text("check only the MCP server at `URL`, with the token in OKO_TOKEN"))
	cmd.Flags().BoolVar(&f.live, "live", false, lang.Text("start 1C and try capture, mouse, keys and test managers on it, writing no data"))
	cmd.Flags().StringVar(&f.list, "list", "", lang.Text("with --live, scroll the list `NAME`, such as Справочник.Номенклатура (default: ask the bridge)"))
	cmd.Flags().StringVar(&f.bundle, "bundle", "", lang.Text("with --live, write the bundle for a bug report to `FILE` (default: a zip under oko-runs)"))
	return cmd
}

func (c *cli) doctor(cmd *cobra.Command, f *doctorFlags) error {
	if cmd.Flags().Changed("mcp") {
		return c.doctorMCP(cmd.Context(), f)
	}
	settings, err := f.load(cmd)
	if err != nil {
		return err
	}
	if !f.live && f.list+f.bundle != "" {
		return lang.Errorf("--list and --bundle go with --live")
	}
	patient := doctor.Patient{
		Desktop:   desktop.Options{Mode: settings.Desktop, Size: image.Point(settings.Screen), KeyPause: settings.Waits.KeyPause.Duration},
		Tesseract: settings.Tesseract,
	}
	if f.given() > 0 || f.live || len(f.faults) > 0 {
		var release func()
		if patient.Target, release, err = c.target(cmd, &f.targetFlags, settings); err != nil {
			return err
		}
		defer release()
	}
	table := findingTable{cli: c, console: report.NewConsole(c.stderr), json: f.json}
	if f.live {
		err = c.live(cmd.Context(), f, settings, patient, &table)
	} else if patient.Providers, err = settings.Models(f.model, c.getenv, c.vault); err == nil || errors.Is(err, config.ErrNoModel) {
		doctor.Examine(cmd.Context(), patient, table.add)
		err = nil
	}
	if err != nil {
		return err
	}
	return exit(table.finish(cmd.Context()).ExitCode())
}

func (c *cli) live(ctx context.Context, f *doctorFlags, settings config.Config, patient doctor.Patient, table *findingTable) error {
	env, err := settings.Environment(c.vault)
	if err != nil {
		return err
	}
	return doctor.Live(ctx, doctor.Trial{
		Patient: patient, Env: env, Startup: settings.Waits.Startup.Duration, Reaction: settings.Waits.Reaction.Duration,
		List: f.list, Bundle: cmp.Or(f.bundle, filepath.Join(settings.Runs, time.Now().Format("doctor-20060102-150405.zip"))),
		Vault: c.vault, Listener: table.console.Hear,
	}, table.add)
}

// findingTable prints findings as they come, or as JSON at the end.
type findingTable struct {
	*cli
	console  *report.Console
	json     bool
	findings []doctor.Finding
}

func (t *findingTable) add(f doctor.Finding) {
	f.Detail = t.vault.Mask(f.Detail)
	if t.findings = append(t.findings, f); t.json {
		return
	}
	t.console.Above(func() {
		t.printf("%-9s  %-19s  %s\n", f.Level, excerpt.Line(f.Title(), 100)+":", excerpt.Line(f.Detail, 2000))
		if f.Fix != "" {
			t.printf("%-9s  %-19s  %s\n", "", "", f.Fix)
		}
	})
}

func (t *findingTable) finish(ctx context.Context) verdict.Status {
	if t.json {
		written, _ := report.JSON(t.findings) // only strings
		t.printf("%s", written)
	}
	switch {
	case ctx.Err() != nil:
		return verdict.Interrupted
	case slices.ContainsFunc(t.findings, func(f doctor.Finding) bool { return f.Level == doctor.Problem }):
		return verdict.Broken
	}
	return verdict.Passed
}
