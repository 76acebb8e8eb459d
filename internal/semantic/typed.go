package semantic

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"oko/internal/lang"
	"oko/scenarios"
)

// Outcome says what became of typed text.
type Outcome string

// The outcomes.
const (
	// Plain means that the text is not waiting in a reference field. It is left there, with the focus.
	Plain Outcome = "plain"
	// Chosen means that the item with that text was chosen and read back.
	Chosen Outcome = "chosen"
	// Unresolved means that a reference field does not have the text as its value.
	Unresolved Outcome = "unresolved"
)

// Typed is the result of CompleteTyped.
type Typed struct {
	Outcome Outcome
	// Title is the caption of the field or column, and empty if none holds the text.
	Title string
	Cell  bool
	// Value is the value read back, and Step the selectReference that repeats the choice, when it is Chosen.
	Value string
	Step  scenarios.Step
	// Reason says why it is Unresolved, and Note what a choice could not establish.
	Reason, Note lang.Message
}

// fieldKey names a field on every form with one layout.
type fieldKey struct{ layout, name string }

// holder is the field that holds typed text.
type holder struct {
	*element
	state state
}

// CompleteTyped finds the field into which text has just been typed with real keys. If that is a reference
// field, it makes the strict choice that the typing stood for. The focus must not have left the field.
// The captions are guesses at its label; a right first one saves a batch.
func (s *Session) CompleteTyped(ctx context.Context, typed string, captions []string) (Typed, error) {
	result := Typed{Outcome: Plain}
	if plainText(typed) == "" {
		return result, nil
	}
	err := s.newRun().completeTyped(ctx, typed, captions, &result)
	if refusal, ok := errors.AsType[*failure](err); ok {
		result.Outcome, result.Reason, err = Unresolved, refusal.result.Reason(), nil
	}
	if err != nil {
		return Typed{}, err
	}
	return result, nil
}

func (r *run) completeTyped(ctx context.Context, typed string, captions []string, result *Typed) error {
	layout, field, err := r.findHolder(ctx, typed, captions)
	if err != nil || field == nil {
		return err
	}
	result.Title, result.Cell = field.caption(), field.table != nil
	key := fieldKey{layout.signature(), field.Name}
	if r.plain[key] || !field.state.uncommitted() || field.state.holdsQuantity() {
		return nil
	}
	step := scenarios.Step{Action: scenarios.SelectReference}
	step.Field, step.Value = field.selector(nil), new(plainText(typed))
	if result.Cell {
		step.Table = field.table.selector(nil)
	}
	c := newChoice(withTimeouts(step))
	form, _, err := r.openPicker(ctx, c.owner, &scenarios.Selector{Timeout: slowForm + 1})
	switch {
	case err != nil:
		return err
	case form != nil && form.isDialog():
		return failf("the field answered the text with a message")
	case form != nil && (len(form.layout.tables()) > 0 || catalogueForm.MatchString(form.FormName)):
		err = r.closeThen(ctx, form, r.chooseIn(ctx, c, form))
	default:
		var listed bool
		if listed, err = r.tryDropdown(ctx, c, form, field); err == nil && !listed {
			r.plain[key] = true
			return nil
		}
	}
	if err != nil {
		return err
	}
	return r.concludeTyped(ctx, layout, field, step, result)
}

func (r *run) concludeTyped(ctx context.Context, layout *layout, field *holder, step scenarios.Step, result *Typed) error {
	if err := r.flush(ctx); err != nil && !errors.Is(err, errReplan) {
		return err
	}
	chosen := r.results[0]
	if !chosen.Passed {
		return &failure{chosen}
	}
	if len(captioned(layout.fields(field.table), field.caption())) == 1 && field.Title != "" {
		step.Field = &scenarios.Selector{Title: field.Title}
	}
	value, err := read[string](&call{step: step, result: chosen, ran: true})
	result.Outcome, result.Value, result.Step, result.Note = Chosen, value, step, chosen.Remark()
	return err
}

// holdsQuantity recognises a number or date field by its value, which spares it a calculator or a calendar.
func (s state) holdsQuantity() bool {
	value, digits := plainText(s.value()), strings.Trim(plainText(s.editText()), "0123456789 .,:-") == ""
	fraction := shownNumber.MatchString(value) && strings.Contains(value, ",")
	return digits && (fraction || emptyDate.MatchString(value) || date.MatchString(value))
}

// tryDropdown serves a field whose choose button opened no list. It takes away any pop-up and puts the text
// back. An enumeration or a quick choice then still offers the text in its drop-down list.
func (r *run) tryDropdown(ctx context.Context, c *choice, popup *picker, field *holder) (listed bool, err error) {
	if popup != nil {
		r.add(popup.step(scenarios.CloseForm))
	}
	retype := onTable(c.owner, scenarios.InputText)
	retype.Field, retype.Value = c.owner.Field, field.state.EditText
	if c.owner.Table != nil {
		retype.Action, retype.FinishRow = scenarios.InputTableCell, new(false)
	}
	restore := r.add(retype)
	offer := c.owner
	offer.Strategy, offer.Attempts, offer.Timeout, offer.FinishRow = "dropdownExact", 1, slowForm+1, new(false)
	attempt := r.add(offer)
	if err := r.flush(ctx); err != nil {
		return false, err
	}
	if err := check(restore); err != nil {
		return false, failf("the text could not be put back after looking for a choice: %s", err)
	}
	// A mismatch means that the list had the entry, and the value did not follow.
	if attempt.failed() && !strings.Contains(attempt.result.Error, "Reference selection mismatch") {
		return false, nil
	}
	c.note = census{name: c.name, unknown: lang.Errorf("the choice is made in a drop-down list")}.note()
	r.readBack(c, nil)
	return true, nil
}

// findHolder reads the guessed fields along with the layout, and all the fields if none of those has the text.
func (r *run) findHolder(ctx context.Context, typed string, captions []string) (*layout, *holder, error) {
	look := r.inspect(scenarios.Step{})
	var guessed []*call
	for _, caption := range r.likelyTitles(captions) {
		guessed = append(guessed, r.peek(&scenarios.Selector{Title: caption}))
	}
	if err := r.flush(ctx); err != nil {
		return nil, nil, err
	}
	layout, err := look.layout()
	if err != nil {
		return nil, nil, err
	}
	fields := layout.where(func(e *element) bool { return e.kind == fieldKind && e.Name != "" })
	for _, found := range holders(fields, guessed, typed) {
		// Text that is also the value proves little: another field may be the one that is being typed in.
		if found.state.uncommitted() {
			return layout, found, nil
		}
	}
	readings, err := r.peekAll(ctx, fields)
	if err != nil {
		return nil, nil, err
	}
	found := holders(fields, readings, typed)
	waiting := filter(found, func(h *holder) bool { return h.state.uncommitted() })
	switch {
	case len(waiting) > 1:
		return nil, nil, failf("%d fields show the text without having it as their value: %s", len(waiting), waiting)
	case len(found) == 0:
		return layout, nil, nil
	}
	return layout, append(waiting, found...)[0], nil
}

// likelyTitles puts first the captions that the last form had, since a missing one ends the batch.
func (r *run) likelyTitles(captions []string) []string {
	const most = 3
	var known, others []string
	for _, caption := range captions {
		title := strings.TrimRight(plainText(caption), ": ")
		if found := captioned(cmp.Or(r.last, &layout{}).where(func(e *element) bool { return e.kind == fieldKind }), title); title != "" && len(found) > 0 {
			known = append(known, found[0].caption())
		} else if title != "" {
			others = append(others, title)
		}
	}
	titles := slices.Concat(known, others)
	return titles[:min(len(titles), most)]
}

// peekAll reads every field, going on after one that cannot be found.
func (r *run) peekAll(ctx context.Context, fields []*element) ([]*call, error) {
	var readings []*call
	for len(readings) < len(fields) {
		for _, field := range fields[len(readings):] {
			readings = append(readings, r.peek(field.selector(nil)))
		}
		if err := r.flush(ctx); err != nil {
			return nil, err
		}
		readings = filter(readings, func(c *call) bool { return c.ran })
	}
	return readings, nil
}

// holders returns the fields whose edit text has the typed text. The platform may have completed or formatted it.
func holders(fields []*element, readings []*call, typed string) []*holder {
	var found []*holder
	for _, reading := range readings {
		field, err := read[state](reading)
		i := slices.IndexFunc(fields, func(e *element) bool { return e.Name == field.Name })
		text := field.editText()
		if err == nil && i >= 0 && (sameValue(text, typed) || strings.Contains(strings.ToLower(plainText(text)), strings.ToLower(plainText(typed)))) {
			found = append(found, &holder{fields[i], field})
		}
	}
	return found
}
