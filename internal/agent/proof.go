package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"image"
	"maps"
	"slices"
	"strings"

	"oko/executor"
	"oko/internal/excerpt"
	"oko/internal/lang"
	"oko/internal/verdict"
	"oko/scenarios"
)

// proof weighs the model's own checks. They count when one was made after the last edit, it shows
// something that was not so at the start, and none was left failing.
type proof struct {
	// first is the first frame, and untouched is the screen just before the first input: a program may
	// still have been starting on the first.
	first, untouched *image.RGBA
	// standing is the last telling check, unless an edit has followed it.
	standing string
	// beforeInput is what stood before the last input.
	beforeInput string
	// outdatedBy is the edit that ended the last standing check.
	outdatedBy string
	checked    bool
	// unsaved says why the last new thing that a check showed was not yet stored, though the task says to store it.
	unsaved lang.Translatable
	// failing maps a check to why it failed.
	failing map[string]lang.Message
	// unchosen maps a reference field to why it does not hold what was entered.
	unchosen map[string]lang.Message
	// row counts the changes of the current row, to tell the cells of one column apart.
	row int
	// read holds the places of the texts that checks have found since the last input.
	read []image.Rectangle
}

func (p *proof) start(first *image.RGBA) {
	*p = proof{first: first, failing: map[string]lang.Message{}, unchosen: map[string]lang.Message{}}
}

func (p *proof) input(before *image.RGBA, what string, edit bool) {
	if p.untouched == nil {
		p.untouched = before
	}
	p.beforeInput, p.read = p.standing, nil
	if edit && p.holds() {
		p.standing, p.outdatedBy = "", what
	}
}

// closedByLastInput takes back the last edit: it closed the application.
func (p *proof) closedByLastInput() {
	if p.standing == "" {
		p.standing = p.beforeInput
	}
}

// identity tells one check from another. Expecting something else of the same field is another check, so
// a model cannot clear a failure by asking for what it sees.
func identity(check scenarios.Step) string {
	written, _ := json.Marshal(check) // plain data
	return strings.ToLower(strings.Join(strings.Fields(string(written)), " "))
}

func (p *proof) passed(check scenarios.Step, telling bool) {
	delete(p.failing, identity(check))
	p.checked = true
	if telling {
		p.standing = check.String()
	}
}

func (p *proof) failed(check scenarios.Step, why error) {
	p.checked = true
	p.failing[identity(check)] = lang.Deferf("%s (%s)", check, why)
}

// skipped counts the checks that the application's end kept from running as failed.
func (p *proof) skipped(steps []scenarios.Step) {
	for _, step := range steps {
		if step.Action.IsCheck() {
			p.failed(step, executor.ErrClosed)
		}
	}
}

// reference notes whether a reference field holds what was last entered in it.
func (p *proof) reference(choice scenarios.Step, failure error) {
	caption := choice.Field.Title + choice.Field.ObjectName
	key := strings.ToLower(strings.TrimSpace(caption))
	if choice.Table != nil {
		key += fmt.Sprint(" in row ", p.row)
	}
	if failure == nil {
		delete(p.unchosen, key)
		return
	}
	p.unchosen[key] = lang.Deferf("«%s» (%s)", caption, failure)
}

func (p *proof) holds() bool { return p.standing != "" }

func listed(reasons map[string]lang.Message) lang.Message {
	sorted := slices.SortedFunc(maps.Values(reasons), func(a, b lang.Message) int { return strings.Compare(a.String(), b.String()) })
	return lang.Filtered(func(all string) string { return excerpt.Line(all, 600) }, lang.Join(sorted, "; "))
}

// status keeps the model informed, so that no request is spent on refusing its DONE.
func (p *proof) status() string {
	switch {
	case len(p.unchosen) > 0:
		return "Proof: a reference is not chosen in " + listed(p.unchosen).String() + "."
	case len(p.failing) > 0:
		return "Proof: still failing: " + listed(p.failing).String() + "."
	case p.holds():
		return "Proof: a check has passed since your last edit, so you may finish once the whole task is done."
	case p.untouched == nil:
		return ""
	case p.unsaved != nil:
		return "Proof: the task says to save, so you will need a passing check after saving. Your last check does not count, because at that time " + p.unsaved.In(lang.English) + "."
	case p.outdatedBy != "":
		return "Proof: your checks came before an edit (" + p.outdatedBy + "). When the work is done, check again."
	}
	return "Proof: none so far. When the work is done, you will need a passing check."
}

func (p *proof) verdict() error {
	switch {
	case len(p.failing) > 0:
		return verdict.Errorf(verdict.Failed, "CheckFailed", "the model says that it is done, but a check was left failing: %s", listed(p.failing))
	case p.holds():
		return nil
	case p.unsaved != nil:
		return verdict.Errorf(verdict.Unverified, "Unverified", "the task says to save, and no check shows a saved result: at the last one %s", p.unsaved)
	case p.checked:
		return verdict.Errorf(verdict.Unverified, "Unverified", "the model says that it is done, but no check after its last edit shows anything new; add --expect TEXT")
	}
	return verdict.Errorf(verdict.Unverified, "Unverified", "the model says that it is done, and no check shows it; add --expect TEXT")
}

// wasSoAtStart reports whether a check that passed would have passed before the model did anything.
func (a *agent) wasSoAtStart(ctx context.Context, check scenarios.Step) (bool, error) {
	if a.proof.untouched == nil {
		return true, nil
	}
	texts := slices.Collect(maps.Values(check.Row))
	texts = append(texts, check.Text)
	if check.Field != nil && check.Expected != nil {
		texts = append(texts, check.Field.Title, *check.Expected)
	}
	wanted := check.Exists == nil || *check.Exists
	for _, frame := range []*image.RGBA{a.proof.first, a.proof.untouched} {
		if shown, err := a.showsAll(ctx, frame, texts); shown == wanted || err != nil {
			return true, err
		}
	}
	return false, nil
}

func (a *agent) showsAll(ctx context.Context, frame *image.RGBA, texts []string) (bool, error) {
	for _, text := range texts {
		phrase, err := a.Vault.Fill(text)
		if err != nil {
			return false, err
		}
		if strings.TrimSpace(phrase) == "" {
			continue
		}
		if match, err := a.Reader.Find(ctx, frame, phrase); err != nil || !match.Found {
			return false, err
		}
	}
	return true, nil
}
