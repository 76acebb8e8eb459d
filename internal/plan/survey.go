package plan

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"oko/internal/excerpt"
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/runner"
	"oko/internal/serverrun"
	"oko/prompt"
	"oko/scenarios"
)

// A real configuration has thousands of objects, so the prompt gets those nearest to the requirement.
const (
	mostDescribed = 6
	mostListed    = 60
	mostSections  = 40
)

// named is an object of the configuration, or a part of one.
type named struct {
	Name, Synonym string
	Attributes    []named
}

func (n named) String() string {
	if n.Synonym == "" || n.Synonym == n.Name {
		return n.Name
	}
	return fmt.Sprintf("%s «%s»", n.Name, n.Synonym)
}

func list(parts []named) string {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = part.String()
	}
	return excerpt.Line(strings.Join(texts, ", "), 2000)
}

type object struct {
	named
	// class is as in a query, and kind as in Describe, which serves only some.
	class, kind string
	nearness    float64
}

// survey tells the planner what the bridge knows. A plan can do without it, and is the worse for that.
func survey(ctx context.Context, w *runner.Work, p *prompt.Plan) {
	var commandsErr, metadataErr error
	if p.Sections, commandsErr = sections(ctx, w); commandsErr != nil && ctx.Err() == nil {
		w.Journal.Notef(journal.Warning, "planning without the command interface: %v", commandsErr)
	}
	if p.Described, p.Objects, metadataErr = metadata(ctx, w.Target.Bridge(), p.Requirement); metadataErr != nil && ctx.Err() == nil {
		w.Journal.Notef(journal.Warning, "planning without some metadata: %v", metadataErr)
	}
	for _, lines := range [][]string{p.Sections, p.Described, p.Objects} {
		for i, line := range lines {
			lines[i] = w.Vault.Mask(excerpt.Line(line, 6000))
		}
	}
}

func sections(ctx context.Context, w *runner.Work) (titles []string, err error) {
	results, err := w.Session.TestClient.Run(ctx, []scenarios.Step{{Action: scenarios.InspectCommandInterface}})
	if err != nil || len(results) == 0 {
		return nil, cmp.Or(err, lang.Errorf("TestClient gave no result"))
	}
	var nodes []struct{ Title string }
	err = json.Unmarshal(results[0].Actual, &nodes)
	for _, node := range nodes {
		if node.Title != "" && len(titles) < mostSections && !slices.Contains(titles, node.Title) {
			titles = append(titles, node.Title)
		}
	}
	return titles, err
}

func metadata(ctx context.Context, base serverrun.Commander, requirement string) (described, others []string, err error) {
	var all struct{ Documents, Catalogs, InformationRegisters, AccumulationRegisters []named }
	if err := (serverrun.Command{"command": "Metadata"}).Ask(ctx, base, &all); err != nil {
		return nil, nil, err
	}
	var objects []object
	words := slices.Compact(slices.Sorted(slices.Values(wordsOf(requirement))))
	add := func(class, kind string, entries []named) {
		for _, entry := range entries {
			objects = append(objects, object{entry, class, kind, nearness(entry, words)})
		}
	}
	add("Документ", "document", all.Documents)
	add("Справочник", "catalog", all.Catalogs)
	add("РегистрСведений", "", all.InformationRegisters)
	add("РегистрНакопления", "", all.AccumulationRegisters)
	slices.SortStableFunc(objects, func(a, b object) int { return cmp.Compare(b.nearness, a.nearness) })

	for _, o := range objects[:min(len(objects), mostDescribed+mostListed)] {
		line := o.class + "." + o.String()
		var parts struct{ Attributes, TableParts []named }
		if o.kind == "" || len(described) == mostDescribed || err != nil {
			others = append(others, line)
			continue
		}
		err = serverrun.Command{"command": "Describe", "kind": o.kind, "name": o.Name}.Ask(ctx, base, &parts)
		line += ": " + list(parts.Attributes)
		for _, table := range parts.TableParts {
			line += fmt.Sprintf("; table %s: %s", table, list(table.Attributes))
		}
		described = append(described, line)
	}
	return described, others, err
}

// nearness grows with the words of an object's name and caption that the requirement has, and falls with the others.
func nearness(n named, requirement []string) float64 {
	var spaced strings.Builder
	for _, r := range n.Name {
		if unicode.IsUpper(r) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
	}
	words, shared := wordsOf(spaced.String()+" "+n.Synonym), 0
	for _, w := range words {
		if len([]rune(w)) > 3 && slices.ContainsFunc(requirement, func(other string) bool { return other[0] == w[0] && sameWord(w, other) }) {
			shared++
		}
	}
	return float64(shared*shared) / float64(max(1, len(words)))
}
