package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"image"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"oko/internal/config"
	"oko/internal/excerpt"
	"oko/internal/findings"
	"oko/internal/lang"
	"oko/internal/model"
	"oko/internal/picture"
	"oko/internal/report"
	"oko/internal/review"
	"oko/internal/verdict"
	"oko/perception"
)

type reviewFlags struct {
	settingFlags
	model                              config.ModelFlags
	out, baseline, rules, ask          string
	masks                              []string
	timeout                            time.Duration
	json, noModel, noChecklist, strict bool
}

func (c *cli) reviewCommand() *cobra.Command {
	var f reviewFlags
	cmd := &cobra.Command{
		Use:   lang.Text("review PATH…"),
		Short: lang.Text("Say what looks wrong on screenshots or in a finished run, and what changed"),
		Example: "  oko review screens/\n  oko review new.png --baseline old.png --mask 850,180,160,25\n" +
			"  oko review form.png --ask \"Видна ли итоговая сумма?\"",
		Args: someArgs,
		RunE: func(cmd *cobra.Command, args []string) error { return c.review(cmd, &f, args) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.config, "config", "", lang.Text("read settings from `FILE` instead of ./oko.yaml"))
	flags.StringVar(&f.out, "out", "", lang.Text("write results to `DIR` (default: a new folder under oko-runs)"))
	flags.BoolVar(&f.json, "json", false, lang.Text("print findings.json on standard output"))
	flags.DurationVar(&f.timeout, "timeout", 0, lang.Text("time limit of the whole review, such as 5m (default: none)"))
	flags.StringVar(&f.baseline, "baseline", "", lang.Text("say what changed since `PATH`: an image, a folder or a run"))
	flags.StringArrayVar(&f.masks, "mask", nil, lang.Text("leave the region `X,Y,WIDTH,HEIGHT` out of the comparison; may repeat"))
	flags.StringVar(&f.rules, "rules", "", lang.Text("have the model judge the rules in `FILE`, one on a line"))
	flags.StringVar(&f.ask, "ask", "", lang.Text("put a `QUESTION` about each image to the model"))
	flags.BoolVar(&f.strict, "fail-on-opinion", false, lang.Text("count the model's findings as errors"))
	flags.BoolVar(&f.noChecklist, "no-checklist", false, lang.Text("do not ask the model about 1C's interface conventions"))
	flags.BoolVar(&f.noModel, "no-model", false, lang.Text("send nothing to a model, even if one is configured"))
	addModelFlags(cmd, &f.model)
	return cmd
}

func (c *cli) review(cmd *cobra.Command, f *reviewFlags, paths []string) error {
	settings, err := f.load(cmd)
	if err != nil {
		return err
	}
	masks, maskErr := parseMasks(f.masks)
	critic, modelErr := c.critic(f, settings)
	if err := errors.Join(f.check(cmd), maskErr, modelErr); err != nil {
		return err
	}
	reader := perception.NewReader(perception.ReaderOptions{Command: settings.Tesseract})
	defer func() { _ = reader.Close() }() // it cannot fail
	request := review.Request{
		Paths: paths, Baseline: f.baseline, Masks: masks, Critic: critic, Reader: reader, Lang: settings.Lang, Vault: c.vault,
		Out: cmp.Or(f.out, filepath.Join(settings.Runs, time.Now().Format("20060102-150405-")+strings.ToLower(rand.Text()[:4]))),
	}
	request.Reviewed = func(subject findings.Subject, found []findings.Finding) { c.printReviewed(subject, found, f.json) }
	job, err := review.Prepare(request)
	if err != nil {
		return err
	}
	ctx := cmd.Context()
	if f.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, f.timeout, verdict.Errorf(verdict.Broken, "Timeout", "the time limit of %s ran out before every image was reviewed", f.timeout))
		defer cancel()
	}
	result, err := job.Run(ctx)
	if result.Reason != nil {
		c.complain(result.Reason)
	}
	if f.json {
		written, _ := report.JSON(append([]findings.Finding{}, result.Findings...)) // only strings and numbers
		c.printf("%s", written)
	} else {
		count := func(s findings.Severity) int { return findings.Count(result.Findings, s) }
		c.printf("%s\nImages: %d, errors: %d, warnings: %d, notes: %d, time: %.1f s\nReport: %s\n", result.Status(), len(result.Subjects),
			count(findings.Error), count(findings.Warning), count(findings.Note), result.Duration.Seconds(), job.Folder.Path(report.PageFile))
	}
	if err != nil {
		return verdict.Of(err)
	}
	return exit(result.Status().ExitCode())
}

// check refuses an empty value, which an unset variable in a CI job would give, and which would check less.
func (f *reviewFlags) check(cmd *cobra.Command) error {
	for name, value := range map[string]string{"baseline": f.baseline, "rules": f.rules, "ask": f.ask} {
		if cmd.Flags().Changed(name) && strings.TrimSpace(value) == "" {
			return lang.Errorf("--%s cannot be empty", name)
		}
	}
	switch {
	case f.masks != nil && f.baseline == "":
		return lang.Errorf("--mask goes with --baseline")
	case cmd.Flags().Changed("timeout") && f.timeout <= 0:
		return lang.Errorf("--timeout must be above zero")
	}
	return nil
}

func parseMasks(texts []string) (masks []image.Rectangle, err error) {
	for _, text := range texts {
		parts := strings.Split(text, ",")
		var n []int
		for _, part := range parts {
			if v, err := strconv.Atoi(strings.TrimSpace(part)); err == nil && v >= 0 && v <= 8*picture.MaxSide {
				n = append(n, v)
			}
		}
		if len(parts) != 4 || len(n) != 4 || n[2] == 0 || n[3] == 0 {
			return nil, lang.Errorf("--mask %q: write X,Y,WIDTH,HEIGHT in pixels, such as 850,180,160,25", text)
		}
		masks = append(masks, image.Rect(n[0], n[1], n[0]+n[2], n[1]+n[3]))
	}
	return masks, nil
}

// critic is nil if there is no model, or nothing to ask it.
func (c *cli) critic(f *reviewFlags, settings config.Config) (critic *review.Critic, err error) {
	own := f.ask != "" || f.rules != ""
	needed := own || f.strict || f.model != config.ModelFlags{}
	if f.noModel || f.noChecklist && !own {
		if needed {
			err = lang.Errorf("--no-model, or --no-checklist with no --ask or --rules, leaves nothing for the other flags of the model to do")
		}
		return nil, err
	}
	providers, err := settings.Models(f.model, c.getenv, c.vault)
	if errors.Is(err, config.ErrNoModel) && !needed {
		return nil, nil
	}
	critic = &review.Critic{
		Checklist: !f.noChecklist, Question: c.vault.Mask(f.ask), Strict: f.strict, Lang: settings.Lang,
		Model: model.New(providers, func(message string) { c.complain(errors.New(message)) }),
	}
	var rulesErr error
	if f.rules != "" {
		critic.Rules, rulesErr = review.LoadRules(f.rules)
	}
	for i, rule := range critic.Rules {
		critic.Rules[i].Text = c.vault.Mask(rule.Text)
	}
	return critic, errors.Join(err, rulesErr)
}

// printReviewed keeps standard output clean for JSON.
func (c *cli) printReviewed(subject findings.Subject, found []findings.Finding, asJSON bool) {
	out, name := c.stdout, excerpt.Line(subject.Image, 500)
	if asJSON {
		out = c.stderr
	}
	for _, f := range found {
		_, _ = fmt.Fprintf(out, "%s: %s: %s\n", name, f.Severity.In(lang.Current()), excerpt.Line(f.Message, 5000)) // the files have it too
	}
	for remark := range strings.Lines(subject.Remark) {
		_, _ = fmt.Fprintf(out, "%s: %s\n", name, excerpt.Line(remark, 5000))
	}
}
