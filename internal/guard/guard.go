// Package guard keeps a model from writing to a 1C base or deleting from it unless the user allows that. It
// judges each input by what the screen shows just before it is sent; the screen can only raise the risk.
package guard

import (
	"context"
	"image"
	"strings"

	"oko/executor"
	"oko/internal/lang"
	"oko/internal/meaning"
	"oko/perception"
	"oko/scenarios"
)

// Reader reads frames, as a *perception.Reader does.
type Reader interface {
	Scan(ctx context.Context, frame *image.RGBA) (perception.Scene, error)
	Read(ctx context.Context, frame *image.RGBA) ([]perception.Line, error)
}

// Guard admits the steps of one run.
type Guard struct {
	// Permit, if not nil, asks a person about one step that would be refused.
	Permit func(ctx context.Context, question string) (bool, error)

	reader  Reader
	allowed meaning.Risk
	taken   int
}

// New returns a guard that admits steps up to a risk.
func New(reader Reader, allowed meaning.Risk) *Guard { return &Guard{reader: reader, allowed: allowed} }

// Writes counts the steps admitted so far that may have written or deleted.
func (g *Guard) Writes() int { return g.taken }

// danger is a risk and where it comes from.
type danger struct {
	risk meaning.Risk
	what lang.Message
	// instead, if set, is a safe way to the likely goal.
	instead lang.Message
}

func worst(dangers ...danger) danger {
	var most danger
	for _, d := range dangers {
		if d.risk > most.risk {
			most = d
		}
	}
	return most
}

func judge(ctx context.Context, reader Reader, step scenarios.Step, frame *image.RGBA) (danger, error) {
	if step.Action.IsCheck() {
		return danger{}, nil
	}
	scene, err := reader.Scan(ctx, frame)
	if err != nil {
		return danger{}, err
	}
	s := screen{Scene: scene}
	s.dialog, s.hasDialog = meaning.Front(scene)
	s.lines, err = reader.Read(ctx, frame)
	return worst(s.byName(step), s.byInput(step)), err
}

// RiskOf returns the most that a step which has run may have done.
func RiskOf(ctx context.Context, reader Reader, e executor.Evidence) (meaning.Risk, error) {
	step := e.Step
	if step.At = e.Point(); step.Action == scenarios.TypeText && (step.Submit || strings.ContainsAny(*step.Value, "\r\n")) {
		step.Action, step.Key = scenarios.PressKey, "enter"
	}
	d, err := judge(ctx, reader, step, e.Before)
	return d.risk, err
}

// Admit implements executor.Guard.
func (g *Guard) Admit(ctx context.Context, step scenarios.Step, frame *image.RGBA) error {
	d, err := judge(ctx, g.reader, step, frame)
	if err != nil {
		return err
	}
	if d.risk > g.allowed {
		if g.Permit == nil {
			return refusal(d)
		}
		permitted, err := g.Permit(ctx, d.In(lang.Current()))
		if err != nil {
			return err
		}
		if !permitted {
			return executor.Refusef("%s, and the user has refused it", d)
		}
	}
	if d.risk > meaning.Harmless {
		g.taken++
	}
	return nil
}

func (d danger) String() string { return d.In(lang.English) }

func (d danger) In(l lang.Language) string {
	if d.risk == meaning.Deletes {
		return l.Sprintf("%s may delete data", d.what)
	}
	return l.Sprintf("%s may write to the base", d.what)
}

func refusal(d danger) error {
	flag := "--allow-writes"
	if d.risk == meaning.Deletes {
		flag = "--allow-deletes"
	}
	reason := lang.Deferf("%s, and this run has no %s", d, flag)
	if d.instead.String() != "" {
		return executor.Refusef("%s; %s", reason, d.instead)
	}
	return executor.Refusef("%s", reason)
}

// byName judges a step by what it says, wherever it then goes.
func (s screen) byName(step scenarios.Step) danger {
	var dangers []danger
	for _, selector := range []*scenarios.Selector{step.Button, step.Element, step.DialogButton} {
		if selector != nil && step.Action != scenarios.Move && step.Action != scenarios.Scroll {
			dangers = append(dangers, s.pressing(selector.Title), danger{risk: meaning.OfName(selector.ObjectName), what: lang.Deferf("%s", selector)})
			if step.At == nil && strings.ContainsAny(selector.Title+selector.ObjectName, "*?") {
				// TestClient may take these for wildcards.
				dangers = append(dangers, danger{risk: meaning.Deletes, what: lang.Deferf("a button that is known only by a pattern")})
			}
			if selector.Title == "" && selector.ObjectName != "" {
				dangers = append(dangers, danger{risk: max(meaning.Writes, s.asked()), what: lang.Deferf("a button that is known only by its name")})
			}
		}
	}
	switch link := strings.ToLower(step.Link); {
	case step.OnPrompt == "save":
		dangers = append(dangers, danger{risk: meaning.Writes, what: lang.Deferf("saving on closing")})
	case step.Command != "" || link != "" && !onlyOpens(link):
		command := step.Command + step.Link
		dangers = append(dangers, danger{risk: max(meaning.Writes, meaning.OfName(command)), what: lang.Deferf("the command %q", command)})
	}
	return worst(dangers...)
}

func onlyOpens(link string) bool {
	kind, _, _ := strings.Cut(strings.TrimPrefix(link, "e1cib/"), "/")
	return (kind == "list" || kind == "data" || kind == "app" || kind == "navigationpoint") && !strings.Contains(link, "e1cib/command")
}

func (s screen) byInput(step scenarios.Step) danger {
	switch step.Action {
	case scenarios.PressKey:
		return s.key(step.Key)
	case scenarios.TypeText:
		// A letter can be the shortcut of a dialog's button.
		return danger{risk: s.asked(), what: lang.Deferf("typing while a question is open"), instead: lang.Deferf("click the answer")}
	case scenarios.InputText, scenarios.InputTableCell:
		if step.Value != nil && strings.ContainsAny(*step.Value, "\r\n") {
			return s.key("enter")
		}
	case scenarios.Drag:
		return s.drag(step.At, step.To)
	case scenarios.Move, scenarios.Scroll:
		return danger{}
	}
	return s.click(step.At)
}
