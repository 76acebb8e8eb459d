package agent

import (
	"context"
	"image"
	"time"

	"oko/executor"
	"oko/perception"
	"oko/scenarios"
)

// awaitAnswer gives a button or a link that has only lit up some time to do its work. Showing the model the old
// screen would cost a request, and the rest of its reply is meant for the new one.
func (a *agent) awaitAnswer(ctx context.Context, e *executor.Evidence) error {
	at := e.Point()
	if e.Failure != nil || e.Step.Action != scenarios.Click || at == nil {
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
		if err != nil || !found || clicked.Role != perception.Button && clicked.Role != perception.Link {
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
