package executor

import (
	"context"
	"errors"
	"image"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"oko/perception"
	"oko/scenarios"
)

var (
	// typedPiece is a key that leaves a field, or the text between two of them.
	typedPiece = regexp.MustCompile(`\r\n|[\t\r\n]|[^\t\r\n]+`)
	typedKeys  = map[string]string{"\t": "tab", "\r": "enter", "\n": "enter", "\r\n": "enter"}
)

func keyStep(chord string) scenarios.Step {
	return scenarios.Step{Action: scenarios.PressKey, Input: scenarios.Input{Key: chord}}
}

func (e *Executor) typable(value *string) (string, error) {
	if value == nil {
		return "", Refusef("there is no text to type")
	}
	text, err := e.o.Fill(*value)
	if err != nil {
		return "", Refusef("%v", err)
	}
	if strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && typedKeys[string(r)] == "" }) {
		return "", Refusef("the text holds a control character, which cannot be typed")
	}
	return text, nil
}

func (e *Executor) typeText(ctx context.Context, evidence *Evidence, step scenarios.Step) error {
	text, err := e.typable(step.Value)
	if err != nil {
		return err
	}
	if step.Submit {
		text += "\n"
	}
	for i, piece := range typedPiece.FindAllString(text, -1) {
		// A dialog may enable its default button only when it has digested the text, and would lose an earlier Enter.
		if key := typedKeys[piece]; i > 0 && (key == "enter" || e.o.Guard != nil) {
			if err := e.settle(ctx, evidence, e.o.Waits.Quiet); err != nil {
				return err
			}
		}
		if key := typedKeys[piece]; key != "" {
			err = e.input(ctx, keyStep(key), evidence.After)
		} else {
			err = e.typeWords(ctx, evidence, piece)
		}
		if err != nil && i > 0 {
			return partly(err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// partly turns a refusal that comes after some input into a failure: a refused step is one that sent none.
func partly(err error) error {
	if refused, ok := errors.AsType[*RefusedError](err); ok {
		return Failf("only its beginning was sent, since %s", refused)
	}
	return err
}

// typeWords types text with no Tab or Enter in it. A space presses a button that has the focus, so under a
// guard it counts as that key unless the word before it has appeared as text.
func (e *Executor) typeWords(ctx context.Context, evidence *Evidence, text string) error {
	if err := e.admit(ctx, scenarios.Step{Action: scenarios.TypeText}, evidence.After); err != nil {
		return err
	}
	send := func(text string) error {
		e.still = nil
		return e.whileOpen(ctx, func(ctx context.Context) error { return e.o.Desktop.Type(ctx, text) })
	}
	word, _, spaced := strings.Cut(text, " ")
	if e.o.Guard == nil || !spaced {
		return send(text)
	}
	before := evidence.After
	if word == "" {
		if err := e.admit(ctx, keyStep("space"), before); err != nil {
			return err
		}
		return send(text)
	}
	if err := send(word); err != nil {
		return err
	}
	if err := e.settle(ctx, evidence, e.o.Waits.Quiet); err != nil {
		return err
	}
	echoed, err := e.echoed(ctx, before, evidence.After)
	// The new text may be a question that has come up meanwhile.
	next := keyStep("space")
	if echoed {
		next = scenarios.Step{Action: scenarios.TypeText}
	}
	if err == nil {
		err = partly(e.admit(ctx, next, evidence.After))
	}
	if err != nil {
		return err
	}
	return send(text[len(word):])
}

// echoed reports whether typing has changed a field or a cell, or has put new text on the screen.
func (e *Executor) echoed(ctx context.Context, before, after *image.RGBA) (bool, error) {
	change := perception.Diff(before, after)
	if change.None() {
		return false, nil
	}
	scene, err := e.o.Reader.Scan(ctx, after)
	if err != nil {
		return false, err
	}
	if slices.ContainsFunc(scene.Elements, func(field perception.Element) bool {
		return field.Role == perception.Field && slices.ContainsFunc(change.Regions, field.Box.Overlaps)
	}) {
		return true, nil
	}
	was, err := e.o.Reader.Read(ctx, before)
	if err != nil {
		return false, err
	}
	now, err := e.o.Reader.Read(ctx, after)
	appeared, _ := perception.TextChange(was, now)
	return len(appeared) > 0, err
}
