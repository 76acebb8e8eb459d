package agent

import (
	"context"
	"image"
	"slices"
	"time"

	"oko/executor"
	"oko/perception"
	"oko/scenarios"
)

// answering holds, for each click, the elements that are expected to answer it.
var answering = map[scenarios.Action][]perception.Role{
	scenarios.Click:       {perception.Button, perception.Link},
	scenarios.DoubleClick: {perception.Cell},
}

// awaitAnswer gives a button, a link or a row that has only lit up some time to do its work. Showing the model the old
// screen would cost a request, and the rest of its reply is meant for the new one.
func (a *agent) awaitAnswer(ctx context.Context, e *executor.Evidence) error {
	at, roles := e.Point(), answering[e.Step.Action]
	if clicked := e.Failure == nil && roles != nil && at != nil; !clicked {
		return nil
	}
	// A command may well change nothing, so this is less than the wait before a repeat.
	deadline := time.Now().Add(a.Executor.Waits().Reaction / 3)
	for changed := true; changed && time.Now().Before(deadline); {
		if d, err := a.compare(ctx, e.Before, e.After, at); d.effect == realEffect || err != nil {
			return err
		}
		scene, err := a.Reader.Scan(ctx, e.Before)
		clicked, found := scene.At(image.Pt(at.X, at.Y))
		if err != nil || !found || !slices.Contains(roles, clicked.Role) {
			return err
		}
		var frame *image.RGBA
		if frame, changed, err = a.Executor.Await(ctx, e.After, time.Until(deadline), nil); err != nil {
			return err
		}
		e.After = frame
	}
	return nil
}
