// Package doctor checks the machine, the models and the base, and says how to mend what it finds.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"image"
	"iter"
	"os/exec"

	"oko/desktop"
	"oko/internal/model"
	"oko/internal/target"
	"oko/perception"
)

// Level says how much a finding matters.
type Level string

// The levels.
const (
	OK      Level = "ok"
	Note    Level = "note"
	Problem Level = "problem"
)

// Finding is the result of one check.
type Finding struct {
	Level   Level  `json:"level"`
	Subject string `json:"subject"`
	Detail  string `json:"detail"`
	// Fix is a command or a setting.
	Fix string `json:"fix,omitempty"`
}

// Patient is what to examine. Providers and Target may be empty.
type Patient struct {
	Screen    image.Point
	Tesseract []string
	Providers []model.Provider
	Target    target.Target
}

// Examine yields findings as they are made.
func Examine(ctx context.Context, p Patient) iter.Seq[Finding] {
	checks := []func() []Finding{
		func() []Finding { return checkDesktop(ctx, p.Screen) },
		func() []Finding { return []Finding{checkReader(ctx, p.Tesseract)} },
	}
	if len(p.Providers) == 0 {
		checks = append(checks, func() []Finding {
			return []Finding{{Note, "model", "none is set; only `oko do` needs one", "set OPENAI_BASE_URL, OPENAI_API_KEY and OPENAI_MODEL, or providers in oko.yaml"}}
		})
	}
	for _, provider := range p.Providers {
		checks = append(checks, func() []Finding { return checkModel(ctx, provider, p.Screen) })
	}
	if p.Target != nil {
		checks = append(checks, func() []Finding { return checkBase(ctx, p.Target) })
	}
	return func(yield func(Finding) bool) {
		for _, check := range checks {
			for _, finding := range check() {
				if ctx.Err() != nil || !yield(finding) {
					return
				}
			}
		}
	}
}

func install(packages string) string { return "sudo apt-get install -y " + packages }

func checkDesktop(ctx context.Context, screen image.Point) []Finding {
	var findings []Finding
	complete := true
	for _, need := range desktop.Requirements() {
		path, err := exec.LookPath(need.Program)
		if err != nil {
			complete = false
			findings = append(findings, Finding{Problem, need.Program, "not installed", install(need.Package)})
			continue
		}
		findings = append(findings, Finding{Level: OK, Subject: need.Program, Detail: path})
	}
	if !complete {
		return findings
	}
	d, err := desktop.Start(ctx, desktop.Options{Size: screen})
	if err == nil {
		_, err = d.Capture(nil)
		err = errors.Join(err, d.Close())
	}
	return append(findings, outcome("hidden desktop", fmt.Sprintf("starts at %dx%d and is captured", screen.X, screen.Y), err))
}

func outcome(subject, detail string, err error) Finding {
	if err != nil {
		return Finding{Level: Problem, Subject: subject, Detail: err.Error()}
	}
	return Finding{Level: OK, Subject: subject, Detail: detail}
}

func checkReader(ctx context.Context, command []string) Finding {
	reader := perception.NewReader(perception.ReaderOptions{Command: command})
	err := errors.Join(reader.Check(ctx), reader.Close())
	finding := outcome("tesseract", "reads Russian and English", err)
	if errors.As(err, new(*perception.UnavailableError)) {
		finding.Fix = install("tesseract-ocr tesseract-ocr-rus tesseract-ocr-eng")
	}
	return finding
}

func checkBase(ctx context.Context, t target.Target) []Finding {
	findings := []Finding{outcome("1C platform", "found", t.Check())}
	if t.Bridge() == nil {
		return append(findings, Finding{Note, "bridge", "this base has none, so it is driven by sight alone", "see docs/connect-1c.md"})
	}
	c, err := t.Bridge().Capabilities(ctx)
	finding := outcome("bridge", fmt.Sprintf("version %s in %s, with %d UI actions", c.BridgeVersion, c.MetadataName, len(c.UI.Actions)), err)
	if err == nil && !c.UI.Worker {
		finding.Level, finding.Fix = Note, "this build has server commands only: UI steps need the full one, here or in a manager's base"
	}
	return append(findings, finding)
}
