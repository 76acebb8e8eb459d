package explore

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"time"

	"oko/internal/journal"
	"oko/internal/picture"
	"oko/perception"
	"oko/scenarios"
)

// attempt is a move under way.
type attempt struct {
	screen *screen
	move   *move
	// before is the view that it began on, and target what it pressed there.
	before *view
	target perception.Element
	// start is where its steps begin in the trail.
	start int
	// saves is set once a trial presses its save button.
	saves *made
}

func (w *walker) attempted() []scenarios.Step {
	return slices.Clone(w.trail[min(w.attempt.start, len(w.trail)):])
}

// try makes a move on the current screen, and takes note of what came of it.
func (w *walker) try(ctx context.Context, s *screen, m *move) error {
	w.work.Journal.Doingf(journal.Running, "%s: %s", w.work.Vault.MaskReading(w.label(s)), w.work.Vault.MaskReading(w.describe(m)))
	w.attempt, m.Tried = &attempt{screen: s, move: m, before: w.now, start: len(w.trail)}, true
	var err error
	switch m.Kind {
	case saveTrial:
		err = w.trySaving(ctx, trial(m.Caption))
	case probeRow:
		err = w.probe(ctx)
	default:
		err = w.tryCommand(ctx)
	}
	// A move that was cut short is left for a later walk. A crash has a cause of its own.
	if err != nil && (errors.Is(err, errSpent) || errors.Is(context.Cause(ctx), context.Canceled) || !time.Now().Before(w.deadline)) {
		m.Tried = false
	}
	if isMiss(err) {
		w.locateSelf(s)
	}
	return err
}

// aim finds the move's element in the current view.
func (w *walker) aim() error {
	m, found := w.attempt.move, false
	if m.Kind == openRow {
		w.attempt.target, found = w.now.fullestRow()
	} else {
		w.attempt.target, found = w.now.find(m.At, func(e perception.Element) bool {
			return isControl(e) && e.Role != perception.Cell && (e.Role == perception.Field) == (m.Kind == choose) && alike(e.Caption, m.Caption)
		})
	}
	if !found {
		return errMissed
	}
	return nil
}

// give sends a move's steps, and returns the view that its last step should change.
func (w *walker) give(ctx context.Context) (*view, error) {
	m, under := w.attempt.move, w.beneath
	if m.Kind == written || m.Kind == openLink {
		err := w.repeat(ctx, m.Steps)
		if isMiss(err) && w.now.Layer == message {
			// TestClient fails on the very error that is looked for.
			err = nil
		}
		return under, err
	}
	if err := w.aim(); err != nil {
		return nil, err
	}
	if m.Kind == openRow {
		return under, w.point(ctx, scenarios.DoubleClick, w.attempt.target)
	}
	if err := w.point(ctx, scenarios.Click, w.attempt.target); err != nil || m.Kind != choose {
		return under, err
	}
	return under, w.key(ctx, "f4")
}

func (w *walker) tryCommand(ctx context.Context) error {
	a := w.attempt
	if a.move.Kind == press && w.aim() == nil && greyed(w.now.frame, a.target) {
		a.move.Tried, a.move.Skipped = false, unavailable
		return nil
	}
	under, err := w.give(ctx)
	if err != nil {
		return err
	}
	steps, sentAt := w.attempted(), w.sentAt
	a.move.Steps = steps
	limit := w.hands.Waits().Reaction
	if a.move.Kind == turnPage || a.target.Role == perception.Tab || silent.begin(a.move.Caption) {
		limit = 0
	}
	reacted := func() bool {
		if a.move.Kind == openRow || a.move.Kind == choose {
			// A row is highlighted at once, however long its form takes.
			return under.likeness(w.now.shape) < 1
		}
		return differs(under, w.now) && (w.now.Layer != menu || a.before.likeness(w.now.shape) < 1)
	}
	answered, err := w.until(ctx, limit, reacted)
	if err != nil {
		return err
	}
	if took := w.seenAt.Sub(sentAt); answered && took > w.options.Slow && w.now.Layer != message && w.now.Layer != menu && a.move.Kind != openLink {
		w.noteSlow(took, steps)
	}
	if !answered && w.now.Layer == menu {
		// A menu stays open only over an entry that is unavailable.
		a.move.Tried, a.move.Skipped = false, unavailable
	} else if !answered && limit > 0 && a.move.Kind == press {
		w.noteDead(steps)
	}
	if w.now.Layer == message && w.now.dialog.IsNotice() && a.move.misses == 0 {
		// A notice that comes of itself hides what the move did. One that answers the move will come again.
		a.move.Tried, a.move.misses, w.here = false, 1, nil
		return nil
	}
	return w.land(ctx, answered)
}

// land puts the current view on the map as the outcome of the move under way.
func (w *walker) land(ctx context.Context, answered bool) error {
	s, m := w.attempt.screen, w.attempt.move
	known := w.recognise(w.now.shape, 1, s)
	if m.Kind == turnPage && answered && known != nil && known.Page != m.Caption && w.isLaterTab() {
		// Two pages may have the same columns and commands.
		known = nil
	}
	if known == nil || known == w.host(s) || known.Layer == message {
		var err error
		if m.Faulty, err = w.inspect(ctx, m.Steps); err != nil {
			return err
		}
	} else if err := w.pollLog(ctx, false); err != nil {
		return err
	}
	switch {
	case m.Faulty && w.now.Layer != window:
		w.here = nil
	case known == nil && answered:
		return w.chart(ctx, s, m)
	case known == nil:
		w.locateSelf(s)
	default:
		if w.here, m.To = known, &known.ID; known.ID == 0 {
			w.trail = nil
		}
	}
	return nil
}

func (w *walker) isLaterTab() bool {
	tab := w.attempt.target
	return slices.ContainsFunc(w.attempt.before.front, func(e perception.Element) bool {
		return e.Role == perception.Tab && sameRow(e, tab) && e.Point.X < tab.Point.X
	})
}

const thumbnailWidth = 440

// chart adds the current view to the map, as a screen that a move on another has led to.
func (w *walker) chart(ctx context.Context, parent *screen, m *move) error {
	v := w.now
	s := &screen{ID: len(w.Screens), shape: v.shape, Scope: string(v.Layer) + ":" + fold(v.Name)}
	s.Picture = fmt.Sprintf("screens/%03d.png", s.ID)
	if parent != nil {
		s.Parent, s.Via, m.To = parent.ID, slices.Index(parent.Moves, m), &s.ID
		switch host := w.host(parent); {
		case s.Layer == menu:
			s.Scope = m.Key
		case m.Kind == turnPage:
			s.Page = m.Caption
		case host.Scope == s.Scope:
			s.Page = host.Page
		}
	}
	w.Screens, w.here = append(w.Screens, s), s
	w.offer(s, v)
	w.work.Journal.Notef(journal.Running, "screen %d: %s", s.ID, w.work.Vault.MaskReading(w.label(s)))

	size := v.frame.Rect.Size()
	err := errors.Join(w.store(s.Picture, v.frame), w.store(thumbnailOf(s), picture.Resize(v.frame, image.Pt(thumbnailWidth, thumbnailWidth*size.Y/size.X))))
	if err == nil && parent == nil {
		_, err = w.inspect(ctx, nil)
	}
	if err != nil {
		return err
	}
	if s.Proof, err = w.proofOf(ctx, s); err != nil {
		return err
	}
	return w.askForCommands(ctx, s)
}

func thumbnailOf(s *screen) string { return fmt.Sprintf("screens/%03d-small.png", s.ID) }

func (w *walker) store(name string, img image.Image) error {
	content, err := picture.PNG(img)
	if err != nil {
		return err
	}
	return w.work.Folder.Write(name, content)
}
