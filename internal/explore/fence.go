package explore

import (
	"context"
	"image"
	"slices"
	"strings"
	"time"

	"oko/executor"
	"oko/internal/guard"
	"oko/internal/lang"
	"oko/internal/meaning"
	"oko/perception"
	"oko/scenarios"
)

// reason says why a move was not tried.
type reason string

const (
	writes      reason = "writes"
	deletes     reason = "deletes"
	quits       reason = "quits"
	prints      reason = "prints"
	leaves      reason = "leaves"
	excluded    reason = "excluded"
	notIncluded reason = "not-included"
	noWrites    reason = "no-allow-writes"
	needless    reason = "needless"
	unavailable reason = "unavailable"
	refused     reason = "refused"
	lost        reason = "lost"
	tooDeep     reason = "too-deep"
	left        reason = "left"
)

var reasons = map[reason]lang.Message{
	writes:      lang.Deferf("may change data or settings"),
	deletes:     lang.Deferf("may delete data"),
	quits:       lang.Deferf("would end the program"),
	prints:      lang.Deferf("would print"),
	leaves:      lang.Deferf("leads out of the program, to help, files or the network"),
	excluded:    lang.Deferf("is on the exclude list"),
	notIncluded: lang.Deferf("is not on the include list"),
	noWrites:    lang.Deferf("needs --allow-writes"),
	needless:    lang.Deferf("would add nothing to what was tried"),
	unavailable: lang.Deferf("is greyed out"),
	refused:     lang.Deferf("was refused by the write guard"),
	lost:        lang.Deferf("could not be reached again"),
	tooDeep:     lang.Deferf("lies too deep"),
	left:        lang.Deferf("was left for a later walk"),
}

func (r reason) in(l lang.Language) string { return reasons[r].In(l) }

// lasting reports whether a later walk, with other options, would have this reason too.
func (r reason) lasting() bool { return r == unavailable || r == refused || r == needless }

// offLimits says why no walk presses a caption, whatever it may write.
func offLimits(caption string) reason {
	switch {
	case quitting.in(caption):
		return quits
	case printing.in(caption):
		return prints
	case leaving.in(caption), helping.are(caption):
		return leaves
	}
	return ""
}

// bar returns this walk's reason against a move, or "".
func (w *walker) bar(s *screen, m *move) reason {
	if m.barred == nil {
		m.barred = new(w.judge(s, m))
	}
	return *m.barred
}

func (w *walker) judge(s *screen, m *move) reason {
	names := []string{m.Caption, m.Detail}
	if m.Kind == saveTrial || m.Kind == openRow {
		names = nil
	}
	chain := w.chain(s)
	for _, on := range chain[1:] {
		names = append(names, on.Name, w.via(on).Caption, w.via(on).Detail)
	}
	// What is included has to be found first, through the sections or the menu bar.
	seeking := s.ID == 0 && (m.Kind == press || m.Kind == written) && !slices.ContainsFunc(s.Marks, func(k mark) bool { return !w.oneC && m.At.In(k.Box) })
	switch risk := meaning.Of(m.Caption); {
	case w.exclude.match(names...):
		return excluded
	case len(w.include) > 0 && !seeking && !w.include.match(names...):
		return notIncluded
	case len(chain) > maxDepth:
		return tooDeep
	case m.Kind == saveTrial && !w.options.AllowWrites:
		return noWrites
	case m.Kind != press && m.Kind != written:
		return ""
	case risk == meaning.Deletes:
		return deletes
	case risk == meaning.Writes, meaning.Agrees(m.Caption), w.changesAtOnce(m.Caption):
		return writes
	case offLimits(m.Caption) == "" && !w.oneC && s.Layer == menu && creating.begin(m.Caption) && !strings.ContainsAny(m.Caption, ".…"):
		// By GTK's convention, an entry that asks before it acts ends in dots.
		return writes
	}
	return offLimits(m.Caption)
}

// changesAtOnce reports a command that the write guard does not know. In 1C it begins with its verb.
func (w *walker) changesAtOnce(caption string) bool {
	return changing.begin(caption) || !w.oneC && changing.in(caption)
}

// fence is the write guard, and beside it all that a walk keeps away from. It stands over the model too.
type fence struct {
	*walker
	risk meaning.Risk
	// admitted, if not nil, hears of each step just before it is sent.
	admitted func(ctx context.Context, step scenarios.Step, frame *image.RGBA)
}

var forbiddenChords = []string{"alt+f4", "ctrl+q", "ctrl+p", "ctrl+shift+p", "f1", "shift+f1", "ctrl+f1", "alt+f1"}

// Admit implements executor.Guard.
func (f fence) Admit(ctx context.Context, step scenarios.Step, frame *image.RGBA) error {
	captions, err := f.captionsOf(ctx, step, frame)
	if err != nil {
		return err
	}
	for _, caption := range captions {
		why := offLimits(caption)
		switch {
		case f.exclude.match(caption) && !meaning.Declines(caption):
			why = excluded
		case f.changesAtOnce(caption):
			why = writes
		}
		if why != "" {
			return executor.Refusef("«%s» %s", caption, reasons[why])
		}
	}
	if keys, _ := scenarios.ParseChord(step.Key); slices.Contains(forbiddenChords, strings.Join(keys, "+")) {
		return executor.Refusef("the key %s quits, prints or opens help", step.Key)
	}
	if err := guard.New(f.work.Reader, f.risk).Admit(ctx, step, frame); err != nil {
		return err
	}
	// Our own reading of the screen is not the application's time.
	if f.sentAt, f.pressed = time.Now(), (image.Point{}); step.At != nil {
		f.pressed = image.Pt(step.At.X, step.At.Y)
	}
	if f.admitted != nil {
		f.admitted(ctx, step, frame)
	}
	return nil
}

// captionsOf lists the commands that a step would press.
func (f fence) captionsOf(ctx context.Context, step scenarios.Step, frame *image.RGBA) ([]string, error) {
	var captions []string
	if step.Button != nil {
		captions = append(captions, step.Button.Title)
	}
	if step.At == nil || step.Action == scenarios.Move || step.Action == scenarios.Scroll {
		return captions, nil
	}
	scene, err := f.work.Reader.Scan(ctx, frame)
	at := image.Pt(step.At.X, step.At.Y)
	for _, e := range scene.Elements {
		// An entry of a menu is as wide as the menu.
		inEntry := e.Popup && e.Box.Min.Y <= at.Y && at.Y < e.Box.Max.Y && at.X >= e.Box.Min.X
		// In another program an entry may pass for anything.
		isCommand := e.Role == perception.Button || e.Role == perception.Link || !f.oneC && e.Role != perception.Field && step.Action == scenarios.Click
		if (at.In(e.Box) || inEntry) && !e.Covered && isCommand {
			captions = append(captions, e.Caption)
		}
	}
	return captions, err
}
