package explore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"oko/internal/findings"
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/meaning"
	"oko/perception"
	"oko/scenarios"
)

// trial is one way of filling a new object before it is saved.
type trial string

const (
	emptyTrial    trial = "empty"
	requiredTrial trial = "required"
	ordinaryTrial trial = "ordinary"
	boundaryTrial trial = "boundary"
)

var trials = []trial{emptyTrial, requiredTrial, ordinaryTrial, boundaryTrial}

func (t trial) in(l lang.Language) string {
	switch t {
	case emptyTrial:
		return l.Sprintf("saving it empty")
	case requiredTrial:
		return l.Sprintf("saving the required values")
	case ordinaryTrial:
		return l.Sprintf("saving ordinary values")
	}
	return l.Sprintf("saving boundary values")
}

// tagStart begins every tag.
const tagStart = "Oko"

// made is an object that a trial saved, or may have saved.
type made struct {
	Screen int   `json:"screen"`
	Trial  trial `json:"trial"`
	// Tag begins each of its texts.
	Tag    string `json:"tag"`
	Marked bool   `json:"marked"`
}

var (
	posting = phrasesOf(`провести, post`)
	saving  = phrasesOf(`записать, сохранить, save`)
	more    = phrasesOf(`еще, more, more actions, все действия`)
	marking = phrasesOf(`пометить на удаление, mark for deletion`)
	// The question before a mark is set. The one before it is cleared begins otherwise.
	markQuestion = phrasesOf(`пометить, mark, do you want to mark`)
)

// saveButton prefers one that leaves the form open, from which the object can be marked for deletion.
func (w *walker) saveButton(v *view, post bool) (perception.Element, bool) {
	for _, wanted := range []func(string) bool{
		func(caption string) bool { return post && posting.are(caption) }, saving.are, posting.are, saving.begin, posting.begin,
		func(caption string) bool { return !w.oneC && meaning.Agrees(caption) },
	} {
		if e, found := v.button(wanted); found {
			return e, true
		}
	}
	return perception.Element{}, false
}

func (w *walker) newMade(s *screen, t trial) *made {
	return &made{Screen: s.ID, Trial: t, Tag: fmt.Sprintf("%s%04d", w.tag, w.steps)}
}

// trySaving fills a new object on a form opened anew, saves it, and marks it for deletion.
func (w *walker) trySaving(ctx context.Context, t trial) error {
	a := w.attempt
	s, m := a.screen, a.move
	proven := w.saved[s]
	if t == ordinaryTrial && proven || t == requiredTrial && len(w.required[s]) == 0 {
		m.Tried, m.Skipped = false, needless
		return nil
	}
	if w.now.title != s.Name && w.oneC && m.misses == 0 {
		// The asterisk tells of other moves' edits.
		return errMissed
	}
	object := w.newMade(s, t)
	if err := w.fill(ctx, t, object.Tag); err != nil {
		return err
	}
	button, found := w.saveButton(w.now, true)
	if !found {
		return errMissed
	}
	if w.spent() {
		return errSpent
	}
	// From here on the object is seen through to its mark, whatever the budget.
	w.finishing, w.Made, a.saves = true, append(w.Made, object), new(*object)
	defer func() { w.finishing, w.here = false, nil }()
	filled := w.now
	w.allow(meaning.Writes)
	err := w.point(ctx, scenarios.Click, button)
	if w.allow(meaning.Harmless); err != nil {
		w.forgetIf(isMiss(err), object)
		return err
	}
	m.Steps = w.attempted()
	if _, err := w.until(ctx, w.hands.Waits().Reaction, func() bool { return differs(filled, w.now) }); err != nil {
		return err
	}
	if m.Faulty, err = w.inspect(ctx, m.Steps); err != nil {
		return err
	}
	if t == emptyTrial {
		w.required[s] = complaints(filled, w.now)
	}
	saved, err := w.unmake(ctx, object)
	w.saved[s] = proven || t != emptyTrial && (saved || m.Faulty)
	return err
}

func (w *walker) forgetIf(unsaved bool, object *made) {
	w.Made = slices.DeleteFunc(w.Made, func(m *made) bool { return unsaved && m == object })
}

// complaints lists what is quoted in the texts that have come up, as in «Поле "Склад" не заполнено».
func complaints(before, after *view) (names []string) {
	for _, e := range after.front {
		if !slices.ContainsFunc(before.front, func(old perception.Element) bool { return old.Caption == e.Caption }) {
			names = append(names, quoted.FindAllString(e.Caption, -1)...)
		}
	}
	return names
}

// unmake follows a press of the save button. It marks the object on its own form, so it can hit no other.
func (w *walker) unmake(ctx context.Context, object *made) (saved bool, err error) {
	form := w.Screens[object.Screen]
	for stalls := 0; w.now.Layer == message && stalls < 3; stalls++ {
		if err := w.back(ctx, stalls); err != nil && !isMiss(err) {
			return false, err
		}
	}
	if w.now.Layer == form.Layer && alike(w.now.Name, form.Name) {
		w.forgetIf(true, object)
		return false, nil
	}
	// A long name pushes the object's kind out of its title. Any other screen may be a list of others' objects.
	ours := alike(w.now.subject(), form.subject()) || strings.HasPrefix(fold(w.now.title), fold(tagStart))
	if !w.oneC || !ours || w.isList(w.now) || w.now.Layer != form.Layer {
		return true, nil
	}
	if err := w.markOnForm(ctx, object); err != nil && !isMiss(err) {
		return true, err
	}
	return true, nil
}

func (w *walker) markOnForm(ctx context.Context, object *made) error {
	bar, hasBar := w.saveButton(w.now, false)
	opener, found := w.now.find(bar.Point, func(e perception.Element) bool { return more.are(e.Caption) && sameRow(e, bar) })
	if !hasBar || !found {
		return errMissed
	}
	if err := w.point(ctx, scenarios.Click, opener); err != nil {
		return err
	}
	entry, found := w.now.button(marking.in)
	if !found || w.now.Layer != menu {
		return errMissed
	}
	w.allow(meaning.Deletes)
	defer w.allow(meaning.Harmless)
	if err := w.point(ctx, scenarios.Click, entry); err != nil {
		return err
	}
	if _, err := w.until(ctx, w.hands.Waits().Reaction, func() bool { return w.now.Layer == message }); err != nil {
		return err
	}
	yes, found := w.now.button(meaning.Agrees)
	if !found || !markQuestion.begin(w.now.dialog.Text) {
		return errMissed
	}
	err := w.point(ctx, scenarios.Click, yes)
	object.Marked = err == nil && w.now.Layer != message
	return err
}

// sweepLimit bounds the clean-up through the bridge, which also follows an interruption.
const sweepLimit = 30 * time.Second

// sweep marks, through the bridge, what could not be marked on its form, and reports the rest.
func (w *walker) sweep(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), sweepLimit)
	defer cancel()
	w.Findings = slices.DeleteFunc(w.Findings, func(f *finding) bool { return f.Kind == leftBehind })
	for _, object := range w.Made {
		form := w.Screens[object.Screen]
		var problems error
		for _, o := range w.Objects {
			named := alike(o.Synonym, w.host(w.Screens[form.Parent]).Name) || alike(o.Synonym, form.subject())
			if w.base != nil && !object.Marked && named && (o.Kind == catalogue || o.Kind == document) {
				marked, err := w.base.markTagged(ctx, o, object.Tag)
				object.Marked, problems = marked > 0, errors.Join(problems, err)
			}
		}
		if problems != nil {
			w.work.Journal.Notef(journal.Warning, "cannot mark %s for deletion: %v", object.Tag, problems)
		}
		if !object.Marked {
			w.Findings = append(w.Findings, &finding{
				Kind: leftBehind, Severity: findings.Warning, Key: object.Tag, Picture: form.Picture, Place: w.label(form) + " › " + object.Trial.in(w.work.Config.Lang),
				Text: w.say("An object may have been saved and is not marked for deletion. Its texts, if any, begin with %s", object.Tag),
			})
		}
	}
}
