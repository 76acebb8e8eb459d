package report

import (
	"bytes"
	"embed"
	"encoding/json"
	"html/template"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"oko/internal/excerpt"
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/verdict"
	"oko/scenarios"
)

//go:embed pages/*.html
var pageFiles embed.FS

var pages = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"duration": duration, "value": value, "base": filepath.Base,
		"say": lang.Sprintf, "head": headOf, "mark": markName, "author": authorName,
		"status": func(s verdict.Status) string { return s.In(lang.Current()) },
		"route":  routeName, "diff": diffLines, "join": strings.Join, "scriptSource": scriptSource,
		"inc": func(n int) int { return n + 1 },
	}).ParseFS(pageFiles, "pages/*.html"))
})

// diffLine is a line of a unified diff, with the class that colours it.
type diffLine struct{ Class, Text string }

func diffLines(diff string) []diffLine {
	var lines []diffLine
	for line := range strings.Lines(diff) {
		lines = append(lines, diffLine{map[byte]string{'+': "added", '-': "removed", '@': "facts"}[line[0]], line})
	}
	return lines
}

var meanings = map[verdict.Status]lang.Message{
	verdict.Passed:      lang.Deferf("Every scenario passed"),
	verdict.Failed:      lang.Deferf("The application did not do what was expected, or the task was not achieved"),
	verdict.Broken:      lang.Deferf("No verdict on the application: the run could not be carried out"),
	verdict.Unverified:  lang.Deferf("Nothing failed, but no check proves the result"),
	verdict.Interrupted: lang.Deferf("The run was stopped before its end"),
}

func duration(ms int64) string {
	length := time.Duration(ms) * time.Millisecond
	if length >= time.Second {
		length = length.Round(100 * time.Millisecond)
	}
	return lang.Sprintf("%s", length)
}

// value shows what a step read: a text as it is, without JSON's escapes, and anything else as JSON.
func value(actual json.RawMessage) string {
	var text *string
	switch err := json.Unmarshal(actual, &text); {
	case err != nil || text == nil:
		return excerpt.Head(string(actual), 600)
	case *text == "":
		return lang.Text("an empty text")
	}
	return "«" + excerpt.Head(*text, 600) + "»"
}

type runPage struct {
	Run
	Summary Summary
	// Planned is the number of steps that a scenario has, or zero.
	Planned int
	// Culprit is the step at which a run that did not pass ended, if that step failed.
	Culprit   int
	Checks    []check
	Server    bool
	Warnings  []journal.Event
	Cards     []card
	LastFrame string
	// Replayed is set if a recording was run again, whatever came of that.
	Replayed bool
}

// Meaning says what the verdict means, and for a pass what it rests on.
func (p runPage) Meaning() string {
	switch {
	case p.Summary.Healed:
		return lang.Text("The scenario failed as written, and passed after a repair: see that the repair is right")
	case p.Summary.Flaky:
		return lang.Text("The scenario passed only when it was run again")
	case p.Reason != nil && p.Reason.Type == "TakenOver":
		return lang.Text("A person took over, so this run does not count")
	case p.Reason != nil:
		return meanings[p.Reason.Status].In(lang.Current())
	case p.Server || slices.ContainsFunc(p.Checks, func(c check) bool { return c.Author == journal.ByUser }):
		return lang.Text("Every check that you asked for held")
	case len(p.Checks) > 0:
		return lang.Text("By the model's own checks: see that they prove the task")
	}
	return lang.Text("Every step ran, and nothing was checked")
}

type check struct {
	journal.Step
	// Crop is the part of the frame in which the check read its text.
	Crop image.Rectangle
	Size image.Point
}

// card is a step with its frames, or the steps of a TestClient batch, which share theirs.
type card struct {
	Steps   []journal.Step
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
	size := f.frameSize()
	page := runPage{Run: r, Summary: s, LastFrame: lastFrame, Cards: cards(r.Steps, size), Replayed: f.holds("replay/")}
	for _, step := range r.Steps {
		page.Server = page.Server || step.Route == "server"
		if step.Check {
			page.Checks = append(page.Checks, check{Step: step, Crop: crop(step, size), Size: size})
		}
	}
	if last := len(r.Steps) - 1; (r.Reason != nil || s.Healed) && last >= 0 && r.Steps[last].Error != "" {
		page.Culprit = r.Steps[last].Index
	}
	for _, e := range r.Events {
		page.Planned = max(page.Planned, e.TotalSteps)
		if e.Stage == journal.Warning && e.Step == nil {
			page.Warnings = append(page.Warnings, e)
		}
	}
	return f.render("run.html", page)
}

func boxOf(step journal.Step) image.Rectangle {
	if len(step.Box) != 4 {
		return image.Rectangle{}
	}
	return image.Rect(step.Box[0], step.Box[1], step.Box[2], step.Box[3]).Inset(-4)
}

// crop keeps the neighbouring words, which show whether the text was read in the right place.
func crop(step journal.Step, size image.Point) image.Rectangle {
	box, margin := boxOf(step), image.Pt(110, 10)
	if box.Empty() || step.After == "" {
		return image.Rectangle{}
	}
	return image.Rectangle{box.Min.Sub(margin), box.Max.Add(margin)}.Intersect(image.Rectangle{Max: size})
}

func cards(steps []journal.Step, size image.Point) []card {
	var made []card
	for len(steps) > 0 {
		first := steps[0]
		count := slices.IndexFunc(steps, func(s journal.Step) bool {
			return s.Index != first.Index && (s.Route != first.Route || s.Route == scenarios.ViaScreen || s.Route == "" ||
				s.Before != first.Before || s.After != first.After)
		})
		if count < 0 {
			count = len(steps)
		}
		made = append(made, card{Steps: steps[:count], Figures: figures(steps[:count], size)})
		steps = steps[count:]
	}
	return made
}

func figures(steps []journal.Step, size image.Point) []figure {
	step := steps[0]
	before := figure{Caption: lang.Text("Before"), File: step.Before, Size: size, At: step.At, To: step.To, Box: boxOf(step)}
	after := figure{Caption: lang.Text("After"), File: step.After, Size: size}
	switch {
	case step.Before == "":
		return nil
	case step.Check && len(steps) == 1 && step.After != "":
		after.Caption, after.Box = lang.Text("The screen that was checked"), boxOf(step)
		return []figure{after}
	case step.After == "":
		before.Caption = lang.Text("The screen")
		return []figure{before}
	case step.After == step.Before:
		before.Caption = lang.Text("The screen, the same before and after")
		return []figure{before}
	case len(steps) > 1:
		before.Caption, after.Caption = lang.Text("Before these steps"), lang.Text("After them")
	}
	return []figure{before, after}
}

// frameSize is that of the first frame; a run has one screen.
func (f *Folder) frameSize() image.Point {
	content, _ := os.ReadFile(f.Path(framesDir + "/0001.png")) // a run may have no frame, and then needs no size
	config, _ := png.DecodeConfig(bytes.NewReader(content))
	return image.Pt(config.Width, config.Height)
}

func (f *Folder) render(name string, data any) error {
	var out bytes.Buffer
	if err := pages().ExecuteTemplate(&out, name, data); err != nil {
		return err
	}
	return f.Write(PageFile, out.Bytes())
}
