package explore

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/serverrun"
	"oko/scenarios"
)

// base is what the bridge tells of a 1C base. The walk needs none of it, and is the better for it.
type base struct {
	service serverrun.Commander
	// events counts the log's entries that have been seen. It is nil if the log cannot be read.
	events map[event]int
	// nextPoll keeps reading the log to a tenth of the time.
	nextPoll time.Time
	// sections are the titles in the command interface.
	sections  []string
	consulted bool
}

// object is a catalogue, a document or a register of the configuration.
type object struct {
	// Kind is as in a link, such as Справочник.
	Kind    string `json:"kind"`
	Name    string `json:"name"`
	Synonym string `json:"synonym"`
}

func (o object) String() string { return o.Kind + "." + o.Name }

const (
	catalogue = "Справочник"
	document  = "Документ"
)

func (b *base) ask(ctx context.Context, c serverrun.Command, answer any) error {
	return c.Ask(ctx, b.service, answer)
}

func (b *base) objects(ctx context.Context) (all []object, err error) {
	var answer struct{ Catalogs, Documents, InformationRegisters, AccumulationRegisters []object }
	err = b.ask(ctx, serverrun.Command{"command": "Metadata"}, &answer)
	for i, objects := range [][]object{answer.Catalogs, answer.Documents, answer.InformationRegisters, answer.AccumulationRegisters} {
		for _, o := range objects {
			o.Kind = []string{catalogue, document, "РегистрСведений", "РегистрНакопления"}[i]
			all = append(all, o)
		}
	}
	return all, err
}

// without reports a service that the walk will do without. Only the end of the context is an error.
func (w *walker) without(ctx context.Context, what string, err error) error {
	if err != nil && ctx.Err() == nil {
		w.work.Journal.Notef(journal.Warning, "going on without %s: %v", what, err)
		w.lacking = append(w.lacking, fmt.Sprintf("%s: %v", what, err))
	}
	return ctx.Err()
}

// consultBase reads the metadata, once. Each object that the interface does not lead to will be opened by its link.
func (w *walker) consultBase(ctx context.Context) error {
	if w.base == nil || w.base.consulted {
		return nil
	}
	w.base.consulted = true
	objects, err := w.base.objects(ctx)
	if err != nil {
		return w.without(ctx, lang.Text("metadata"), err)
	}
	w.Objects = objects
	for _, o := range objects {
		// The lists know an object by its caption.
		if exact := patternsOf([]string{o.Synonym}); o.Synonym != "" && w.exclude.match(o.String()) {
			w.exclude = append(w.exclude, exact...)
		} else if o.Synonym != "" && w.include.match(o.String()) {
			w.include = append(w.include, exact...)
		}
		step := scenarios.Step{Action: scenarios.OpenNavigationLink, Opening: scenarios.Opening{Link: "e1cib/list/" + o.String()}}
		w.add(w.Screens[0], &move{Kind: openLink, Caption: o.Synonym, Detail: o.String(), Key: step.Link, Steps: []scenarios.Step{step}})
	}
	return nil
}

// reached reports whether the map has a list or a form of the object with a full name.
func (a *atlas) reached(name string) bool {
	i := slices.IndexFunc(a.Screens[0].Moves, func(m *move) bool { return m.Kind == openLink && m.Detail == name })
	if i < 0 {
		return false
	}
	link := a.Screens[0].Moves[i]
	return link.To != nil && *link.To != 0 && a.Screens[*link.To].Layer != message || slices.ContainsFunc(a.Screens[1:], func(s *screen) bool {
		// A section may be named like one of its lists.
		return s.Layer == window && s.Parent != 0 && link.Caption != "" && strings.EqualFold(s.subject(), link.Caption)
	})
}

// askForCommands adds the sections, or a section's commands, that TestClient lists and the screen did not show.
func (w *walker) askForCommands(ctx context.Context, s *screen) error {
	isSection := func(title string) bool { return alike(title, w.via(s).Caption) }
	if w.base == nil || w.work.Session.TestClient == nil || s.ID != 0 && (s.Parent != 0 || !slices.ContainsFunc(w.base.sections, isSection)) {
		return nil
	}
	results, err := w.work.Session.TestClient.Run(ctx, []scenarios.Step{{Action: scenarios.InspectCommandInterface}})
	var nodes []struct{ Type, Title string }
	if err == nil && len(results) == 0 {
		err = lang.Errorf("TestClient gave no result")
	}
	if err == nil && !results[0].Passed {
		err = errors.New(results[0].Error)
	}
	if err == nil {
		err = json.Unmarshal(results[0].Actual, &nodes)
	}
	if err != nil {
		return w.without(ctx, lang.Text("the command interface"), err)
	}
	for _, node := range nodes {
		kind := strings.ToLower(node.Type)
		if node.Title == "" || !strings.Contains(kind, "кнопка") && !strings.Contains(kind, "button") {
			continue
		}
		if s.ID == 0 {
			w.base.sections = append(w.base.sections, node.Title)
		}
		if !slices.ContainsFunc(s.Marks, func(m mark) bool { return alike(m.Caption, brackets.ReplaceAllString(node.Title, "")) }) &&
			(s.ID == 0 || !slices.Contains(w.base.sections, node.Title)) {
			step := scenarios.Step{Action: scenarios.ClickCommandInterface, Target: scenarios.Target{Button: &scenarios.Selector{Title: node.Title}}}
			w.add(s, &move{Kind: written, Caption: node.Title, Key: s.Scope + "|interface|" + node.Title, Steps: []scenarios.Step{step}})
		}
	}
	return nil
}

type event struct{ Date, Session, Comment, Application string }

// logMinutes is how far back the log is read. It outlasts any pause between two readings.
const logMinutes = 10

// freshErrors returns the script errors that have come into the event log since it was last read.
func (w *walker) freshErrors(ctx context.Context, urgent bool) ([]string, error) {
	b := w.base
	if b == nil || b.events == nil || !urgent && time.Now().Before(b.nextPoll) {
		return nil, nil
	}
	began := time.Now()
	var answer struct{ Events []event }
	if err := b.ask(ctx, serverrun.Command{"command": "EventLog", "level": "error", "minutes": logMinutes, "limit": 1000}, &answer); err != nil {
		if ctx.Err() == nil {
			b.events = nil
		}
		return nil, w.without(ctx, lang.Text("the event log"), err)
	}
	b.nextPoll = time.Now().Add(9 * time.Since(began))
	var fresh []string
	counts := map[event]int{}
	for _, e := range answer.Events {
		counts[e]++
		background := strings.EqualFold(e.Application, "BackgroundJob") || strings.EqualFold(e.Application, "Фоновое задание")
		if counts[e] > b.events[e] && !background && scriptPlace.MatchString(e.Comment) {
			fresh = append(fresh, e.Comment)
		}
	}
	b.events = counts
	return fresh, nil
}

// markTagged marks for deletion the objects of one kind that have a text beginning with the tag, and counts them.
func (b *base) markTagged(ctx context.Context, o object, tag string) (marked int, err error) {
	kind := map[string]string{catalogue: "catalog", document: "document"}[o.Kind]
	var described struct{ Attributes []object }
	if err := b.ask(ctx, serverrun.Command{"command": "Describe", "kind": kind, "name": o.Name}, &described); err != nil {
		return 0, err
	}
	for _, attribute := range append([]object{{Name: "Наименование"}}, described.Attributes...) {
		var found struct {
			Rows []struct{ Ref struct{ UUID string } }
		}
		query := fmt.Sprintf("ВЫБРАТЬ Ссылка КАК Ref ИЗ %s ГДЕ НЕ ПометкаУдаления И %s ПОДОБНО &Tag", o, attribute.Name)
		// Describe gives no types, so the query fails for each attribute that is no text.
		if b.ask(ctx, serverrun.Command{"command": "Query", "text": query, "params": map[string]string{"Tag": tag + "%"}}, &found) != nil {
			continue
		}
		for _, row := range found.Rows {
			if err := b.ask(ctx, serverrun.Command{"command": "DeleteObject", "kind": kind, "name": o.Name, "uuid": row.Ref.UUID}, new(struct{})); err != nil {
				return marked, err
			}
			marked++
		}
	}
	return marked, ctx.Err()
}
