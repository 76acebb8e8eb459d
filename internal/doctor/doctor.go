// Package doctor checks the machine, the models and the base, and says how to mend what it finds.
package doctor

import (
	"context"
	"errors"
	"image"
	"os/exec"
	"runtime"

	"oko/desktop"
	"oko/internal/lang"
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
	// NotTried is for a live probe that nothing shows to work or to fail.
	NotTried Level = "not tried"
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
	Desktop   desktop.Options
	Tesseract []string
	Providers []model.Provider
	Target    target.Target
}

// Examine tells its findings as they are made, and none after the context has ended.
func Examine(ctx context.Context, p Patient, tell func(Finding)) {
	tell = untilDone(ctx, tell)
	checkDesktop(ctx, p.Desktop, tell)
	tell(checkReader(ctx, p.Tesseract))
	if len(p.Providers) == 0 {
		tell(Finding{Note, "model", lang.Text("none is set; only `oko do` needs one"), lang.Text("set OPENAI_BASE_URL, OPENAI_API_KEY and OPENAI_MODEL, or providers in oko.yaml")})
	}
	for _, provider := range p.Providers {
		checkModel(ctx, provider, p.Desktop.Size, tell)
	}
	if p.Target != nil {
		checkBase(ctx, p.Target, tell)
	}
}

// untilDone drops the findings that an interrupt brings about.
func untilDone(ctx context.Context, tell func(Finding)) func(Finding) {
	return func(f Finding) {
		if ctx.Err() == nil {
			tell(f)
		}
	}
}

func install(packages string) string { return "sudo apt-get install -y " + packages }

func checkDesktop(ctx context.Context, o desktop.Options, tell func(Finding)) {
	complete := true
	for _, need := range desktop.Requirements() {
		path, err := exec.LookPath(need.Program)
		if err != nil {
			complete = false
			tell(Finding{Problem, need.Program, lang.Text("not installed"), install(need.Package)})
			continue
		}
		tell(Finding{Level: OK, Subject: need.Program, Detail: path})
	}
	if !complete {
		return
	}
	var size image.Point
	d, err := desktop.Start(ctx, o)
	if err == nil {
		size = d.Size()
		_, err = d.Capture(nil)
		err = errors.Join(err, d.Close())
	}
	tell(outcome(o.Mode.String()+" desktop", lang.Sprintf("starts at %dx%d and is captured", size.X, size.Y), err))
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
	finding := outcome("tesseract", lang.Text("reads Russian and English"), err)
	switch {
	case !errors.As(err, new(*perception.UnavailableError)):
	case runtime.GOOS == "windows":
		finding.Fix = lang.Text("as an administrator, run `powershell -ExecutionPolicy Bypass -File scripts\\setup-windows.ps1`, then open a new terminal; " +
			"for a Tesseract that is not on PATH, set `tesseract:` in oko.yaml")
	default:
		finding.Fix = install("tesseract-ocr tesseract-ocr-rus tesseract-ocr-eng")
	}
	return finding
}

func checkBase(ctx context.Context, t target.Target, tell func(Finding)) {
	tell(outcome("1C platform", lang.Text("found"), t.Check()))
	if t.Bridge() == nil && target.UsesDevkit(t) {
		tell(Finding{Note, "bridge", lang.Text("this base has none: TestClient steps go through clientmcp, and there are no server commands"), lang.Text("see docs/clientmcp.md")})
		return
	}
	if t.Bridge() == nil {
		tell(Finding{Note, "bridge", lang.Text("this base has none, so it is driven by sight alone"), lang.Text("see docs/connect-1c.md")})
		return
	}
	c, err := t.Bridge().Capabilities(ctx)
	finding := outcome("bridge", lang.Sprintf("version %s in %s, with %d UI actions", c.BridgeVersion, c.MetadataName, len(c.UI.Actions)), err)
	if err == nil && !c.UI.Worker {
		finding.Level, finding.Fix = Note, lang.Text("this build has server commands only: UI steps need the full one, here or in a manager's base")
	}
	tell(finding)
}
