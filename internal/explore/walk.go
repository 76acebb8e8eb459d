package explore

import (
	"context"
	"errors"
	"image"
	"slices"
	"time"

	"oko/executor"
	"oko/internal/journal"
	"oko/internal/meaning"
	"oko/internal/model"
	"oko/internal/runner"
	"oko/internal/verdict"
	"oko/scenarios"
)

// walker is one walk under way.
type walker struct {
	*atlas
	work             *runner.Work
	options          Options
	include, exclude patterns
	oneC             bool
	// base is nil with no bridge.
	base *base
	// tag begins every text that the walk saves.
	tag string
	// required holds the fields that a form asked for, and saved whether it got as far as storing values.
	required map[*screen][]string
	saved    map[*screen]bool
	// lacking names the bridge's services that failed, and storing is any failure to keep a picture.
	lacking []string
	storing error
	// changes say how the application differs from an earlier walk's.
	changes []string

	began, deadline time.Time
	steps, starts   int
	// finishing lets clean-up go on beyond the budget.
	finishing bool
	// steered is set once the model has had its turn, and modelFailure if it could not take it.
	steered      bool
	model        *model.Client
	modelFailure error

	hands *executor.Executor
	// now is the current view, and beneath the last one that was no menu.
	now, beneath *view
	// here is the screen that now shows, or nil.
	here *screen
	// trail holds the steps since the first screen was last in front.
	trail []scenarios.Step
	// The last step was sent at sentAt, with the pointer at pressed, and now had settled by seenAt.
	sentAt, seenAt time.Time
	pressed        image.Point
	// attempt is the move under way, which a crash is put down to.
	attempt *attempt
}

// fruitlessStarts is how often in a row the application is started with nothing tried.
const fruitlessStarts = 3

// reserve is the time that the findings so far will need for their replays.
func (w *walker) reserve() time.Duration {
	need := 3 * time.Second
	for _, f := range w.Findings {
		if f.Replay == notReplayed && f.Ways != nil {
			need += w.replayTime(f)
		}
	}
	return min(need, w.deadline.Sub(w.began)/4)
}

func (w *walker) spent() bool {
	return w.options.MaxSteps > 0 && w.steps >= w.options.MaxSteps || time.Until(w.deadline) < w.reserve()
}

func (w *walker) allow(risk meaning.Risk) { w.hands = w.work.Executor(fence{walker: w, risk: risk}) }

// withApplication does some work on a fresh start of the application.
func (w *walker) withApplication(ctx context.Context, work func(ctx context.Context, launched time.Time) error) error {
	launched := time.Now()
	w.starts++
	w.attempt, w.here, w.beneath = nil, nil, nil
	return w.work.WithApplication(ctx, func(ctx context.Context) error {
		w.oneC = w.work.Session.OneC
		w.allow(meaning.Harmless)
		return work(ctx, launched)
	})
}

// walk tries moves until none is left or the budget is spent, and starts the application again as need be.
func (w *walker) walk(ctx context.Context) error {
	for fruitless := 0; ; fruitless++ {
		tried := w.tally().tried
		err := w.withApplication(ctx, w.session)
		if kind := deathOf(err); kind != "" && len(w.Screens) > 0 && w.now != nil && ctx.Err() == nil {
			w.noteDeath(kind, err)
		} else if !errors.Is(err, errStuck) {
			return err
		}
		if w.tally().tried > tried {
			fruitless = 0
		}
		switch _, next := w.pick(); {
		case next == nil && len(w.Screens) > 0:
			return nil
		case w.spent():
			return errSpent
		case fruitless >= fruitlessStarts-1:
			return verdict.Errorf(verdict.Broken, "NoProgress", "the walk got nowhere in %d starts of the application: %s", fruitlessStarts, err.Error())
		}
		w.work.Journal.Notef(journal.Warning, "starting the application again: %s", err.Error())
	}
}

func (w *walker) session(ctx context.Context, launched time.Time) error {
	// What the log holds already is not of this walk's making.
	if _, err := w.freshErrors(ctx, true); err != nil {
		return err
	}
	if err := w.arrive(ctx, launched); err != nil {
		return err
	}
	if err := w.consultBase(ctx); err != nil {
		return err
	}
	if w.options.Goal != "" && !w.steered {
		if err := w.steer(ctx); err != nil {
			return err
		}
	}
	for s, m := w.pick(); m != nil; s, m = w.pick() {
		w.attempt = nil
		err := w.goTo(ctx, s)
		if err == nil {
			err = w.try(ctx, s, m)
		}
		switch refusal, isRefusal := errors.AsType[*executor.RefusedError](err); {
		case isRefusal:
			m.Tried, m.Skipped, m.Detail = false, refused, refusal.Error()
		case isMiss(err):
			w.miss(s, m)
		case err != nil:
			return err
		}
	}
	return w.pollLog(ctx, true)
}

// miss gives a move one more chance, on its screen opened anew. A screen that cannot be reached loses them all.
func (w *walker) miss(s *screen, m *move) {
	moves := []*move{m}
	if w.attempt == nil {
		moves = s.Moves
	} else if m.Tried, m.misses = false, m.misses+1; m.misses == 1 {
		if s.ID != 0 && w.here == s {
			w.here = nil
		}
		return
	}
	for _, m := range moves {
		if w.isOpen(s, m) {
			m.Skipped = lost
		}
	}
}

func (w *walker) isOpen(s *screen, m *move) bool {
	return !m.Tried && m.Skipped == "" && w.bar(s, m) == "" && (m.Kind != openLink || !w.reached(m.Detail))
}

// pick returns the next move: the nearest of the most urgent. A short walk should see many forms, not all of one.
func (w *walker) pick() (best *screen, next *move) {
	near := w.here
	if near == nil && w.attempt != nil {
		near = w.attempt.screen
	}
	var least []int
	for _, s := range w.Screens {
		chain := w.chain(s)
		// The first round goes as far as a section's lists and their items, or the menus' dialogs.
		early := w.oneC && len(chain) <= 3 || !w.oneC && w.host(s).ID == 0
		// A section that the model went through holds more than it was after.
		wanted := slices.ContainsFunc(chain[1:], func(on *screen) bool { return on.wanted && on.Layer != menu && (!w.oneC || on.Parent != 0) })
		for _, m := range s.Moves {
			if !w.isOpen(s, m) {
				continue
			}
			cost := []int{3, 0}
			switch {
			case m.Kind == saveTrial:
				cost[0] = 5
			case m.Kind == openLink:
				cost[0] = 4
			case wanted:
				cost[0] = 1
			case early && (w.oneC || m.Kind != openRow):
				cost[0] = 2
			}
			if near != nil {
				cost[1] = w.distance(near, s)
			}
			if next == nil || slices.Compare(cost, least) < 0 {
				best, next, least = s, m, cost
			}
		}
	}
	return best, next
}
