package doctor

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"time"

	"oko/internal/lang"
)

const (
	// longList is a number of rows that no screen shows at once.
	longList = 60
	// searchLimit bounds the search among one kind of object, of which a configuration may have hundreds.
	searchLimit = 4 * time.Second
)

// listName keeps a name from being anything more in a query or a link.
var listName = regexp.MustCompile(`^\pL+\.[\pL_][\pL\pN_]*$`)

// chooseList finds a list that is long enough to scroll, or else the longest. Documents come first: a
// catalogue's items may all be inside closed groups.
func (p *prober) chooseList(ctx context.Context) (string, error) {
	if p.list != "" {
		return p.list, nil
	}
	if p.command == nil {
		return "", untried(lang.Text("with no bridge to ask for one, name a long list: --list Справочник.ИМЯ"))
	}
	type object struct {
		Name string `json:"name"`
	}
	var metadata struct {
		Documents []object `json:"documents"`
		Catalogs  []object `json:"catalogs"`
	}
	if err := p.ask(ctx, map[string]any{"command": "Metadata", "sections": []string{"documents", "catalogs"}}, &metadata); err != nil {
		return "", untried(lang.Sprintf("the bridge did not name the lists (%v); name one with --list", err))
	}
	best, most := "", -1
	search := func(kind string, objects []object) {
		for i, began := 0, time.Now(); i < len(objects) && most < longList && time.Since(began) < searchLimit; i++ {
			name := kind + "." + objects[i].Name
			if rows, ok := p.countRows(ctx, name); ok && rows > most {
				best, most = name, rows
			}
		}
	}
	search("Документ", metadata.Documents)
	search("Справочник", metadata.Catalogs)
	if best == "" {
		return "", untried(lang.Text("the bridge could read no document or catalogue; name a list with --list"))
	}
	return best, nil
}

func (p *prober) countRows(ctx context.Context, name string) (rows int, ok bool) {
	var answer struct {
		Count int `json:"count"`
	}
	query := map[string]any{"command": "Query", "text": fmt.Sprintf("ВЫБРАТЬ ПЕРВЫЕ %d Ссылка ИЗ %s", longList, name)}
	ok = listName.MatchString(name) && p.ask(ctx, query, &answer) == nil
	return answer.Count, ok
}

func (p *prober) ask(ctx context.Context, request map[string]any, answer any) error {
	written, _ := json.Marshal(request) // only strings
	received, err := p.command(ctx, written)
	if err != nil {
		return err
	}
	return json.Unmarshal(received, answer)
}
