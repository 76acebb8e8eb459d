package explore

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"oko/internal/excerpt"
	"oko/internal/findings"
)

// The names in a walk's folder.
const (
	mapFile   = "map.json"
	smokeDir  = "smoke"
	stepsPage = "steps.html"
)

var (
	pictureName = regexp.MustCompile(`^(screens|findings)/\d+\.png$`)
	tagName     = regexp.MustCompile("^" + tagStart + "[0-9a-f]{10,}$")
)

// tally counts the moves.
type tally struct {
	tried int
	// skipped lists the rest by their reason, those left to try among them.
	skipped map[reason][]string
}

func (w *walker) tally() tally {
	t := tally{skipped: map[reason][]string{}}
	for _, s := range w.Screens {
		for _, m := range s.Moves {
			if why := w.whyNot(s, m); m.Tried {
				t.tried++
			} else if why != needless {
				t.skipped[why] = append(t.skipped[why], strings.TrimSuffix(w.label(s)+" › "+w.describe(m)+": "+m.Detail, ": "))
			}
		}
	}
	return t
}

func (w *walker) whyNot(s *screen, m *move) reason {
	switch {
	case m.Tried || m.Skipped != "":
		return m.Skipped
	case m.Kind == openLink && w.reached(m.Detail):
		return needless
	case w.bar(s, m) != "":
		return w.bar(s, m)
	}
	return left
}

// conclude writes the map and the scenarios, and returns the report. All that it writes is masked.
func (w *walker) conclude(old *atlas) (findings.Report, error) {
	t := w.tally()
	w.Complete = len(t.skipped[left]) == 0 && len(w.Screens) > 0
	for _, s := range w.Screens {
		for _, m := range s.Moves {
			m.Skipped = w.whyNot(s, m)
		}
	}
	mask := w.work.Vault.MaskReading
	r := findings.Report{
		Name: w.say("Exploration of %s", w.Target), Lang: w.work.Config.Lang, Began: w.began, Duration: time.Since(w.began),
		Links: []findings.Link{{Text: mapFile, File: mapFile}, {Text: w.say("every step"), File: stepsPage}},
	}
	problems := []error{w.storing}
	for _, f := range w.Findings {
		shown := findings.Finding{Kind: f.Kind, Severity: f.severityIf(f.Replay), Message: mask(w.tell(f)), Image: f.Picture, Box: f.Box}
		if f.Ways != nil {
			path := strings.TrimSuffix(f.Picture, ".png") + "-" + string(f.Kind) + ".yaml"
			problems = append(problems, w.storeScenario(w.fileOf(f, path)))
			shown.Links = []findings.Link{{Text: w.say("The scenario: %s", path), File: path}}
		}
		r.Findings, r.Subjects = append(r.Findings, shown), append(r.Subjects, findings.Subject{Image: f.Picture, Title: mask(f.Place)})
	}
	for _, s := range w.Screens {
		// Each is a JUnit case. It names no picture, since the map shows that.
		r.Subjects = append(r.Subjects, findings.Subject{Image: fmt.Sprint("screen ", s.ID), Title: mask(fmt.Sprint(s.ID, ". ", w.label(s)))})
	}
	smoke := w.smoke()
	for _, file := range smoke {
		problems = append(problems, w.storeScenario(file))
	}
	safe, err := masked(w.work.Vault, w.atlas)
	if err == nil {
		err = w.work.Folder.WriteJSON(mapFile, safe)
	}
	r.Facts = w.facts(t, len(smoke))
	var changes []string
	if old != nil {
		changes = w.changesSince(old)
		r.Facts = append(r.Facts, w.say("Changes since the earlier walk: %d", len(changes)))
	}
	for _, texts := range append(slices.Collect(maps.Values(t.skipped)), changes, r.Facts) {
		for i, text := range texts {
			texts[i] = mask(text)
		}
	}
	w.changes = changes
	var pageErr error
	r.Sections, pageErr = w.sections(t, changes)
	return r, errors.Join(append(problems, err, pageErr)...)
}

// tell is a finding's whole message.
func (w *walker) tell(f *finding) string {
	text := f.Text
	if f.Logged != "" {
		text += w.say(". The event log says: %s", excerpt.Line(f.Logged, 600))
	}
	if f.Place != "" {
		text += w.say(". Where: %s", f.Place)
	}
	switch {
	case f.Ways == nil:
	case f.Replay == confirmed:
		text += w.say(". Confirmed by a replay; steps: %d", len(f.Ways[0]))
	case f.Replay == notRepeated:
		text += w.say(". It did not happen again in a replay")
	default:
		text += w.say(". It has not been replayed")
	}
	return text + "."
}

func (w *walker) facts(t tally, smoke int) []string {
	skipped, waiting := 0, len(t.skipped[left])
	for _, moves := range t.skipped {
		skipped += len(moves)
	}
	facts := []string{w.say("Screens: %d; commands tried: %d, skipped: %d; steps: %d; starts of the application: %d", len(w.Screens), t.tried, skipped-waiting, w.steps, w.starts)}
	if len(w.Objects) > 0 {
		facts = append(facts, w.say("Objects of the configuration reached: %d of %d", len(w.Objects)-len(w.unreached()), len(w.Objects)))
	}
	if waiting > 0 {
		facts = append(facts, w.say("The walk is not finished; commands left: %d. To go on with them, add --resume --out %s", waiting, w.work.Folder.Dir))
	}
	if len(w.include) > 0 && !slices.ContainsFunc(w.Screens, func(s *screen) bool {
		return w.include.match(s.Name) || s.ID != 0 && w.include.match(w.via(s).Caption, w.via(s).Detail)
	}) {
		facts = append(facts, w.say("No screen that was reached matches --include"))
	}
	if len(w.Made) > 0 {
		marked := len(slices.DeleteFunc(slices.Clone(w.Made), func(m *made) bool { return !m.Marked }))
		facts = append(facts, w.say("Objects saved: %d, marked for deletion: %d", len(w.Made), marked))
	}
	for _, what := range w.lacking {
		facts = append(facts, w.say("Done without %s", excerpt.Line(what, 300)))
	}
	return append(facts, w.say("Smoke scenarios: %d, in %s", smoke, w.work.Folder.Path(smokeDir)))
}

func (w *walker) unreached() (names []string) {
	for _, o := range w.Objects {
		if !w.reached(o.String()) {
			names = append(names, o.String())
		}
	}
	return names
}

// text is the report for a console.
func (w *walker) text(r findings.Report) string {
	var lines []string
	for _, f := range r.Findings {
		lines = append(lines, fmt.Sprintf("%-7s %s: %s", f.Severity, f.Kind, excerpt.Line(f.Message, 600)))
	}
	if len(lines) == 0 {
		lines = append(lines, w.say("Nothing was found"))
	}
	lines = append(lines, r.Facts...)
	for _, change := range w.changes {
		lines = append(lines, "  "+excerpt.Line(change, 300))
	}
	return strings.Join(lines, "\n")
}
