package heal

import (
	"cmp"
	"context"
	"image"
	"slices"

	"oko/executor"
	"oko/internal/recorder"
	"oko/perception"
	"oko/scenarios"
)

// movesOf turns the inputs of a model into the steps of a scenario, up to the one on the target.
func (l loss) movesOf(ctx context.Context, reader recorder.Reader, inputs []executor.Evidence) ([]move, error) {
	seen := make([]move, len(inputs))
	for i, e := range inputs {
		scene, err := reader.Scan(ctx, e.Before)
		if err != nil {
			return nil, err
		}
		seen[i] = move{Step: e.Step, scene: scene, before: e.Before, element: elementOf(e, scene)}
	}
	last, err := l.targetAmong(seen)
	if err != nil {
		return nil, err
	}
	tape := recorder.New(reader, "")
	for i, e := range inputs[:last+1] {
		if i == last {
			// The recorder would drop a click that changes nothing, as one on a focused field does.
			e.After = e.Before
		}
		if err := tape.Add(ctx, e); err != nil {
			return nil, err
		}
	}
	steps, _, err := tape.Finish(ctx)
	if err != nil || len(steps) == 0 {
		return nil, cmp.Or(err, errNothing)
	}

	// The recorder has dropped dead ends, so each step that is left is matched to its input from the end.
	moves := make([]move, len(steps))
	at := last
	for i, step := range slices.Backward(steps) {
		for i < len(steps)-1 && at >= 0 && !made(ctx, reader, step, seen[at]) {
			at--
		}
		if at < 0 {
			return nil, errNothing
		}
		moves[i], at = seen[at], at-1
		moves[i].Step = step
	}
	return moves, nil
}

var errNothing = refuse(noTarget, "no element was shown in place of the lost one")

// elementOf returns what an input was aimed at, by its point or else by its field's caption.
func elementOf(e executor.Evidence, scene perception.Scene) perception.Element {
	if at := e.Point(); at != nil && e.Step.Action != scenarios.Scroll && e.Step.Action != scenarios.Move {
		element, _ := scene.At(image.Pt(at.X, at.Y))
		return element
	}
	for _, element := range scene.Elements {
		if e.Step.Field != nil && !element.Covered && (element.Role == perception.Field || element.Header) && perception.SameText(element.Caption, e.Step.Field.Title) {
			return element
		}
	}
	return perception.Element{}
}

// targetAmong returns the index of the input that stands for the failed step.
func (l loss) targetAmong(seen []move) (int, error) {
	if len(seen) == 0 {
		return 0, errNothing
	}
	if own := l.step().Value; slices.ContainsFunc(seen, func(m move) bool { return m.Value != nil && (own == nil || *m.Value != *own) }) {
		return 0, refuse(changesValue, "the step's value may not change")
	}
	if !l.ofField() {
		last := seen[len(seen)-1]
		if own := l.step().Action; last.Action != own && (last.Action != scenarios.Click || slices.Contains(pointing, own)) {
			return 0, refuse(otherWay, "the step is a %s, and cannot become a %s", own, last.Action)
		}
		return len(seen) - 1, nil
	}
	onField := func(m move) bool {
		return m.element.Role == perception.Field || m.element.Role == perception.Checkbox || m.element.Role == perception.Cell
	}
	first := slices.IndexFunc(seen, onField)
	if first < 0 {
		return 0, errNothing
	}
	for _, m := range seen[first:] {
		if m.element.Role != "" && !m.element.Box.Overlaps(seen[first].element.Box) && (m.Field == nil || m.Table == nil) {
			return 0, refuse(otherField, "the step is about one field, and «%s» was touched too", m.element.Caption)
		}
	}
	return first, nil
}

// made reports whether a recorded step could have come of an input.
func made(ctx context.Context, reader executor.Reader, step scenarios.Step, input move) bool {
	q, named := executor.QueryOf(step)
	if !named {
		return step.Action == input.Action
	}
	found, err := reader.Locate(ctx, input.before, q)
	return err == nil && found.Box == input.element.Box
}
