package explore

import (
	"context"
	"errors"
	"fmt"
	"image"
	"regexp"
	"slices"
	"time"

	"oko/executor"
	"oko/internal/excerpt"
	"oko/internal/findings"
	"oko/internal/journal"
	"oko/internal/review"
	"oko/internal/verdict"
	"oko/scenarios"
)

// The kinds of finding that only a walk gives.
const (
	crashed     findings.Kind = "crash"
	hung        findings.Kind = "hang"
	scriptError findings.Kind = "script-error"
	deadCommand findings.Kind = "dead-command"
	slowForm    findings.Kind = "slow"
	leftBehind  findings.Kind = "leftover"
	opinion     findings.Kind = "opinion"
)

// outcome is what came of replaying a finding.
type outcome string

const (
	notReplayed outcome = ""
	confirmed   outcome = "confirmed"
	notRepeated outcome = "not-repeated"
)

// finding is one distinct fault, and how to see it again.
type finding struct {
	Kind     findings.Kind     `json:"kind"`
	Severity findings.Severity `json:"severity"`
	Key      string            `json:"key"`
	Text     string            `json:"text"`
	// Place names the screen, and what was done there.
	Place   string          `json:"place"`
	Picture string          `json:"picture"`
	Box     image.Rectangle `json:"box"`
	// Ways are steps from the start that may show it, the shortest first. After a replay only the one that did is left.
	Ways   [][]scenarios.Step `json:"ways"`
	Replay outcome            `json:"replay,omitempty"`
	// Logged is the event log's text.
	Logged string `json:"logged,omitempty"`
	// Promised is set for a dead command whose caption promises something to see.
	Promised bool `json:"promised,omitempty"`
	// Saves is the object that the steps save, if they do.
	Saves *made `json:"saves,omitempty"`
}

func excerptOf(text string) string { return excerpt.Line(text, 80) }

func (w *walker) say(format string, args ...any) string {
	return w.work.Config.Lang.Sprintf(format, args...)
}

// describe names a move for people.
func (w *walker) describe(m *move) string {
	switch m.Kind {
	case openRow:
		return w.say("opening a row")
	case choose:
		return w.say("choosing «%s»", m.Caption)
	case probeRow:
		return w.say("going along a new row")
	case saveTrial:
		return trial(m.Caption).in(w.work.Config.Lang)
	}
	return "«" + m.Caption + "»"
}

// note keeps a finding, or a shorter way to one that is known. Steps are those of the move under way.
func (w *walker) note(f *finding, steps []scenarios.Step, frame *image.RGBA) {
	short := []scenarios.Step{}
	if a := w.attempt; a != nil {
		f.Place, f.Saves = w.label(a.screen)+" › "+w.describe(a.move), a.saves
		short = slices.Concat(w.shortest(a.screen), steps)
	}
	// What was done on the way may matter, and then only the whole trail shows the fault.
	if f.Ways = [][]scenarios.Step{short}; w.attempt != nil && len(w.trail) > len(short) {
		f.Ways = append(f.Ways, slices.Clone(w.trail))
	}
	i := slices.IndexFunc(w.Findings, func(known *finding) bool { return known.is(f) })
	switch {
	case i < 0:
		f.Picture = w.freshPicture()
		w.Findings = append(w.Findings, f)
		w.work.Journal.Notef(journal.Warning, "found %s: %s", f.Kind, w.work.Vault.MaskReading(f.Text))
	case w.Findings[i].Replay == notReplayed && len(short) < len(w.Findings[i].Ways[0]):
		f.Picture, f.Ways = w.Findings[i].Picture, append(f.Ways, w.Findings[i].Ways[0])
		w.Findings[i] = f
	default:
		return
	}
	w.storing = errors.Join(w.storing, w.store(f.Picture, frame))
}

func (w *walker) freshPicture() string {
	for n := 1; ; n++ {
		name := fmt.Sprintf("findings/%03d.png", n)
		if !slices.ContainsFunc(w.Findings, func(f *finding) bool { return f.Picture == name }) {
			return name
		}
	}
}

// is reports whether two sightings are of one fault. The screen's words may be misread, and the log's are exact.
func (f *finding) is(other *finding) bool {
	if f.Logged != "" && other.Logged != "" {
		return quoted.ReplaceAllString(f.Logged, "") == quoted.ReplaceAllString(other.Logged, "")
	}
	a, b := fold(f.Key), fold(other.Key)
	return f.Kind == other.Kind && (a == b || misread(a, b))
}

var scriptPlace = regexp.MustCompile(`[{(]\S+\(\d+(, ?\d+)?\)[})]|(?i)непредвиденная|unexpected error`)

// inspect reviews the current view and reads the event log. It reports whether there was an error.
func (w *walker) inspect(ctx context.Context, steps []scenarios.Step) (faulty bool, err error) {
	found, err := review.Check(ctx, w.now.frame, w.work.Reader, w.work.Config.Lang)
	if err != nil {
		return false, err
	}
	saving := w.attempt != nil && w.attempt.move.Kind == saveTrial
	isError := func(f findings.Finding) bool { return f.Kind == review.ErrorDialog }
	logged, err := w.freshErrors(ctx, saving || slices.ContainsFunc(found, isError))
	for _, f := range found {
		seen := &finding{Kind: f.Kind, Severity: f.Severity, Key: quoted.ReplaceAllString(f.Key, ""), Text: f.Message, Box: f.Box}
		if isError(f) && len(logged) > 0 {
			seen.Logged, logged = logged[0], logged[1:]
		}
		// An application is right to refuse odd values, and they would spoil the look of any form.
		if saving && (!isError(f) || seen.Logged == "" && !scriptPlace.MatchString(w.now.dialog.Text)) || !isError(f) && w.isExcluded() {
			continue
		}
		faulty = faulty || isError(f) && f.Severity == findings.Error
		w.note(seen, steps, w.now.frame)
	}
	w.noteLogged(logged, steps)
	return faulty, err
}

func (w *walker) isExcluded() bool { return w.exclude.match(w.now.Name) }

// pollLog notes the script errors that showed no dialog. Unless it is urgent, it spares a slow server.
func (w *walker) pollLog(ctx context.Context, urgent bool) error {
	logged, err := w.freshErrors(ctx, urgent)
	if len(logged) > 0 && w.attempt != nil {
		w.noteLogged(logged, w.attempt.move.Steps)
	} else {
		w.noteLogged(logged, nil)
	}
	return err
}

func (w *walker) noteLogged(logged []string, steps []scenarios.Step) {
	for _, text := range logged {
		// Another user's session may have written it, so only a replay makes it an error.
		w.note(&finding{
			Kind: scriptError, Severity: findings.Warning, Key: text, Logged: text,
			Text: w.say("A script error is in the event log"),
		}, steps, w.now.frame)
	}
}

// commandKey is equal for one command on a new object's form and on an old one's.
func (w *walker) commandKey() string {
	a := w.attempt
	host := w.host(a.screen)
	return fmt.Sprint(host.subject(), "|", host.Page, "|", a.move.Caption)
}

func (w *walker) noteDead(steps []scenarios.Step) {
	a := w.attempt
	a.move.Faulty = true
	w.note(&finding{
		Kind: deadCommand, Severity: findings.Warning, Key: w.commandKey(), Box: a.target.Box, Promised: w.oneC && showing.begin(a.move.Caption),
		Text: w.say("The command «%s» does nothing", a.move.Caption),
	}, steps, a.before.frame)
}

func (w *walker) noteSlow(took time.Duration, steps []scenarios.Step) {
	w.note(&finding{
		Kind: slowForm, Severity: findings.Warning, Key: w.now.subject(),
		Text: w.say("«%s» took %.1f s to appear", w.now.Name, took.Seconds()),
	}, steps, w.now.frame)
}

// deathOf returns how the application failed, if that is what ended a session.
func deathOf(err error) findings.Kind {
	switch reason := verdict.Of(err); {
	case reason == nil:
		return ""
	case reason.Type == "ApplicationHang":
		return hung
	case reason.Type == "ApplicationCrash", reason.Type == "ApplicationExit", errors.Is(err, executor.ErrClosed):
		return crashed
	}
	return ""
}

func (w *walker) noteDeath(kind findings.Kind, cause error) {
	f := &finding{Kind: kind, Severity: findings.Error, Text: w.say("The application stopped responding")}
	switch {
	case errors.Is(cause, executor.ErrClosed):
		// The command may be there to quit.
		f.Severity, f.Text = findings.Warning, w.say("The application closed")
	case kind == crashed:
		f.Text = w.say("The application crashed: %s", cause.Error())
	}
	if w.attempt == nil {
		// It died on the way to a move, so the whole trail stands for one.
		w.attempt = &attempt{screen: w.Screens[0], move: &move{Kind: written, Caption: w.now.Name}, before: w.now}
	}
	a := w.attempt
	// Several commands of one form commonly open the same faulty thing.
	f.Key, f.Box, a.move.Faulty = w.host(a.screen).subject(), a.target.Box, true
	w.note(f, w.attempted(), a.before.frame)
}
