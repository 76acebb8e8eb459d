// Package prompt turns a task, its history and the current frame into the messages of one model request.
//
// A request follows ReAct: the model writes a thought and an action, and code answers with an observation.
// It steers with a strict reply form and hints on where to look, and asks for a StepBack when the caller
// gives a reason for one.
package prompt

import (
	"embed"
	"fmt"
	"image"
	"strings"
	"text/template"

	"oko/internal/family"
)

//go:embed templates/*.txt
var files embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{"verb": spell}).ParseFS(files, "templates/*.txt"))

// Request is what the model is to know at one step.
type Request struct {
	// Family chooses the action language.
	Family string
	Task   string
	// Space is the range of the model's coordinates.
	Space image.Point
	// OneC teaches the conventions of 1C:Enterprise; TestClient adds the verbs that need one.
	OneC, TestClient bool
	// ReadOnly says that writing to the base will be refused.
	ReadOnly bool
	History  *History
	// Proof says which of the model's checks count so far.
	Proof string
	// StepBack, when set, is the reason for the model to reconsider its plan.
	StepBack string
	// NoStepBack states that reason and asks for no review; the request then never mentions one.
	NoStepBack bool
	Zoom       *Zoom
	// Frame is the current screen, as PNG. It is the request's last image.
	Frame []byte
	// Lean leaves out past screenshots, for a server that cannot take them.
	Lean bool
}

// Zoom is an enlarged part of the current frame.
type Zoom struct {
	PNG []byte
	// Area is the part shown, in the model's coordinates.
	Area image.Rectangle
}

// Message is one message of a chat. Its role is "system", "user" or "assistant".
type Message struct {
	Role  string
	Parts []Part
}

// Part is a text or a PNG image.
type Part struct {
	Text string
	PNG  []byte
}

// view is what the templates see.
type view struct {
	Request
	Dialect string
	Grid    bool
	Omitted int
	Lines   []string
	Plan    string
}

var dialects = map[family.Family]string{
	family.Native:   "native",
	family.UITARS10: "uitars",
	family.UITARS15: "uitars",
	family.Doubao:   "uitars",
	family.Qwen25VL: "qwen",
	family.Qwen3VL:  "qwen",
	family.GLMV:     "glm",
	family.Gemini:   "gemini",
}

// Build returns the messages of the request.
func Build(r Request) ([]Message, error) {
	f, err := family.Parse(r.Family)
	if err != nil {
		return nil, err
	}
	if r.History == nil {
		r.History = &History{}
	}
	lines, recent := r.History.split(r.Family, r.Lean)
	v := view{
		Request: r, Dialect: dialects[f], Grid: r.Space == image.Pt(1000, 1000),
		Omitted: r.History.count - len(lines) - len(recent), Lines: lines, Plan: r.History.plan,
	}
	var b builder
	b.text("system", b.render("system.txt", v)+"\n\n"+b.render(v.Dialect+".txt", v)+"\n\n"+b.render("verbs.txt", v))
	b.text("user", b.render("task.txt", v))
	for _, turn := range recent {
		b.image(turn.Frame)
		b.text("assistant", turn.Reply)
		b.text("user", "Observation: "+turn.Observation)
	}
	if last, ok := r.History.last(); ok && len(recent) == 0 {
		b.text("user", "Observation: "+last.Observation)
	}
	if r.Zoom != nil {
		b.text("user", b.render("zoom.txt", v))
		b.image(r.Zoom.PNG)
	}
	b.text("user", b.render("step.txt", v))
	b.image(r.Frame)
	return b.messages, b.err
}

// builder joins neighbouring parts of one role, since some chat templates demand that roles alternate.
type builder struct {
	messages []Message
	err      error
}

func (b *builder) add(role string, part Part) {
	if n := len(b.messages); n > 0 && b.messages[n-1].Role == role {
		b.messages[n-1].Parts = append(b.messages[n-1].Parts, part)
		return
	}
	b.messages = append(b.messages, Message{Role: role, Parts: []Part{part}})
}

func (b *builder) text(role, text string) { b.add(role, Part{Text: text}) }

func (b *builder) image(png []byte) { b.add("user", Part{PNG: png}) }

func (b *builder) render(name string, v view) string {
	var out strings.Builder
	if err := templates.ExecuteTemplate(&out, name, v); err != nil {
		b.err = fmt.Errorf("prompt template %s: %w", name, err)
	}
	return strings.TrimSpace(out.String())
}
