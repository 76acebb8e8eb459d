package report

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"time"

	"oko/internal/excerpt"
	"oko/internal/journal"
	"oko/internal/verdict"
	"oko/scenarios"
)

//go:embed pages/*
var pageFiles embed.FS

var pages = template.Must(template.New("").Funcs(template.FuncMap{
	"duration": func(ms int64) string {
		return (time.Duration(ms) * time.Millisecond).Round(100 * time.Millisecond).String()
	},
	"excerpt": func(json []byte) string { return excerpt.Head(string(json), 600) },
}).ParseFS(pageFiles, "pages/*"))

type runPage struct {
	Run
	Summary   Summary
	Checks    []journal.Step
	Cards     []card
	LastFrame string
}

type card struct {
	journal.Step
	Figures []figure
}

// figure is a frame with marks, in the frame's own pixels.
type figure struct {
	Caption, File string
	Size          image.Point
	At, To        *scenarios.Point
	Box           image.Rectangle
}

func (f *Folder) writePage(r Run, s Summary, lastFrame string) error {
	page := runPage{Run: r, Summary: s, LastFrame: lastFrame}
	size := f.frameSize()
	for _, step := range r.Steps {
		if step.Check {
			page.Checks = append(page.Checks, step)
		}
		page.Cards = append(page.Cards, card{Step: step, Figures: figures(step, size)})
	}
	return f.render("run.html", page)
}

func figures(step journal.Step, size image.Point) []figure {
	before := figure{Caption: "Before", File: step.Before, Size: size, At: step.At, To: step.To}
	after := figure{Caption: "After", File: step.After, Size: size}
	if len(step.Box) == 4 {
		after.Box = image.Rect(step.Box[0], step.Box[1], step.Box[2], step.Box[3]).Inset(-4)
	}
	switch {
	case step.Before == "":
		return nil
	case step.Check:
		after.Caption = "Checked screen"
		return []figure{after}
	case step.After == "" || step.After == step.Before:
		before.Caption = "Screen"
		return []figure{before}
	}
	return []figure{before, after}
}

// frameSize is that of the first frame; a run has one screen.
func (f *Folder) frameSize() image.Point {
	content, _ := os.ReadFile(f.Path("frames/0001.png")) // a run may have no frame, and then needs no size
	config, _ := png.DecodeConfig(bytes.NewReader(content))
	return image.Pt(config.Width, config.Height)
}

func (f *Folder) render(name string, data any) error {
	var out bytes.Buffer
	if err := pages.ExecuteTemplate(&out, name, data); err != nil {
		return err
	}
	return f.Write(PageFile, out.Bytes())
}

// severity orders statuses, so that a suite reports its worst. A failure outranks a lack of verdict: it
// is a finding whatever else went wrong.
var severity = map[verdict.Status]int{verdict.Unverified: 1, verdict.Broken: 2, verdict.Failed: 3, verdict.Interrupted: 4}

// FinishSuite writes the totals of several scenarios, each of which has its own folder inside this one.
// Planned is how many there were to run.
func (f *Folder) FinishSuite(runID, name string, planned int, scenarios []Summary) (Summary, error) {
	total := Summary{
		RunID: runID, Name: name, Status: verdict.Passed, Scenarios: scenarios,
		Artifacts: Artifacts{Summary: f.Path(SummaryFile), Report: f.Path(PageFile)},
	}
	type row struct {
		Summary
		Link string
	}
	var rows []row
	passed := 0
	for _, s := range scenarios {
		total.DurationMs, total.Steps = total.DurationMs+s.DurationMs, total.Steps+s.Steps
		total.TestClientBatches += s.TestClientBatches
		if s.Status == verdict.Passed {
			passed++
		} else if severity[s.Status] > severity[total.Status] {
			total.Status, total.Error = s.Status, &verdict.Error{Status: s.Status, Type: s.Error.Type, Message: s.Name + ": " + s.Error.Message}
		}
		rows = append(rows, row{s, filepath.Base(filepath.Dir(s.Artifacts.Report)) + "/" + PageFile})
	}
	if total.Error == nil && (passed < planned || passed == 0) {
		total.Status, total.Error = verdict.Interrupted, verdict.Errorf(verdict.Interrupted, "Interrupted", "the rest were not run")
	}
	if total.Error != nil {
		total.Error.Message = fmt.Sprintf("%d of %d scenarios passed; %s", passed, planned, total.Error.Message)
	}
	return f.conclude(total, f.render("suite.html", struct {
		Summary
		Rows []row
	}{total, rows}))
}
