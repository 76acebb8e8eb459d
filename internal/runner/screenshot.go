package runner

import (
	"cmp"
	"context"
	"errors"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"oko/executor"
	"oko/internal/imagefile"
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/picture"
	"oko/internal/review"
	"oko/internal/wholefile"
	"oko/scenarios"
)

// assertScreenshot compares the screen with a step's baseline until they agree or time is up, and puts the outcome
// into the evidence.
func (w *Work) assertScreenshot(ctx context.Context, e *executor.Evidence) error {
	step, screen := e.Step, w.Executor(nil)
	path := filepath.FromSlash(strings.ReplaceAll(step.Baseline, `\`, "/"))
	if w.Restraint != nil && !filepath.IsLocal(path) {
		e.Failure = executor.Refusef("a scenario that is not the user's own cannot name a baseline outside its folder")
		return nil
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(cmp.Or(w.checkFile, w.result.Scenario)), path)
	}
	baseline, err := imagefile.Read(path)
	accepting, missing := w.Suite.AcceptBaselines && w.Restraint == nil, errors.Is(err, fs.ErrNotExist)
	if err != nil && (!missing || !accepting) {
		if missing {
			err = lang.Errorf("there is no baseline %s; oko run --accept-baselines makes it from the screen", path)
		}
		e.Failure = executor.Refusef("%v", err)
		return nil
	}

	deadline := time.Now().Add(cmp.Or(time.Duration(step.Timeout*float64(time.Second)), screen.Waits().Reaction))
	var c review.Comparison
	e.After, err = screen.Look(ctx)
	// A new baseline too is taken only when time is up: a slow form may still be on its way.
	for changed := true; err == nil && changed; {
		if !missing {
			if c, err = review.Compare(ctx, baseline, e.After, masksOf(step), w.Reader, w.Config.Lang); err != nil || c.Findings == nil {
				e.SetNote(lang.Deferf("the screen agrees with %s", step.Baseline))
				return err
			}
		}
		if time.Now().After(deadline) {
			break
		}
		e.After, changed, err = screen.Await(ctx, e.After, time.Until(deadline), nil)
	}
	if err != nil {
		return err
	}
	return w.settleBaseline(e, c, path, accepting)
}

// settleBaseline fails a step whose screen differs, or makes that screen its baseline.
func (w *Work) settleBaseline(e *executor.Evidence, c review.Comparison, path string, accepting bool) error {
	var changes []string
	for _, f := range c.Findings {
		changes, e.Box = append(changes, f.Message), e.Box.Union(f.Box)
	}
	told := strings.Join(changes, "; ")
	if c.Findings != nil {
		w.comparisons++
		name, err := c.Save(w.Folder, w.comparisons)
		if err != nil {
			return err
		}
		told += lang.Sprintf(" (side by side: %s)", name)
	}
	if !accepting {
		e.Failure = executor.Failf("the screen differs from its baseline: %s", told)
		return nil
	}
	content, err := picture.PNG(e.After)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o755)
	}
	if err == nil {
		err = wholefile.Share(path, content)
	}
	if err != nil {
		return lang.Errorf("cannot write the baseline: %w", err)
	}
	e.SetNote(lang.Filtered(strings.TrimSpace, lang.Deferf("the screen was accepted as the baseline %s, so this step proves nothing. %s", path, told)))
	w.Journal.Notef(journal.Warning, "%s", w.Vault.MaskReading(e.Remark().In(lang.Current())))
	return nil
}

func masksOf(step scenarios.Step) (masks []image.Rectangle) {
	for _, m := range step.Mask {
		masks = append(masks, image.Rect(m.X, m.Y, m.X+m.Width, m.Y+m.Height))
	}
	return masks
}
