package semantic

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"oko/internal/lang"
	"oko/scenarios"
	"oko/testclient"
	"oko/testclient/bridge"
)

// mostNamesakes bounds the query, and so the count in a message.
const mostNamesakes = 20

// catalogueForm admits only an identifier, since the name goes into the text of a query.
var catalogueForm = regexp.MustCompile(`^(?:Справочник|Catalog)\.([\pL_][\pL\d_]*)\.`)

// value is a value as a server command returns it.
type value struct {
	Presentation string `json:"presentation"`
	UUID         string `json:"uuid"`
}

// item is a row of a query on a catalogue.
type item struct {
	Ref  value `json:"Ссылка"`
	Code value `json:"Код"`
}

// census is what the server knows of the items with one name.
type census struct {
	catalogue, name string
	items           []item
	// unknown says why they could not be counted.
	unknown error
}

// note is the caveat of a choice that rests on this census.
func (c census) note() lang.Message {
	if c.unknown == nil {
		return lang.Message{}
	}
	return lang.Deferf("it is not established that only one item is named %q: %s", c.name, c.unknown)
}

func (c census) ambiguity() error {
	count := lang.Deferf("%d", len(c.items))
	if len(c.items) == mostNamesakes {
		count = lang.Deferf("at least %d", len(c.items))
	}
	return lackf(testclient.LacksData, "%q is ambiguous: %s items of %s have this name; single one out with a row or a reference", c.name, count, c.catalogue)
}

// count asks for the items with a name, in the catalogue that a choice form belongs to. It adds their codes on request.
func (s *Session) count(ctx context.Context, formName, name string, withCodes bool) (census, error) {
	result := census{name: name}
	match := catalogueForm.FindStringSubmatch(formName)
	switch {
	case s.server == nil:
		result.unknown = lang.Errorf("there is no server to ask")
		return result, nil
	case match == nil:
		result.unknown = lang.Errorf("the choice is not made in a catalogue's form")
		return result, nil
	}
	result.catalogue = "Справочник." + match[1]
	columns := "Ссылка"
	if withCodes {
		columns += ", Код"
	}
	var answer struct {
		Rows *[]item `json:"rows"`
	}
	err := s.command(ctx, struct {
		Command string            `json:"command"`
		Text    string            `json:"text"`
		Params  map[string]string `json:"params"`
	}{"Query", fmt.Sprintf("ВЫБРАТЬ ПЕРВЫЕ %d %s ИЗ %s ГДЕ Наименование = &Text", mostNamesakes, columns, result.catalogue), map[string]string{"Text": name}}, &answer)
	if _, refused := errors.AsType[*bridge.CommandError](err); refused {
		result.unknown = err
		return result, nil
	}
	if err == nil && answer.Rows == nil {
		err = lang.Errorf("the answer has no rows")
	}
	if err != nil {
		return result, lang.Errorf("counting the items named %q: %w", name, err)
	}
	// A query ignores case, but the choice does not.
	result.items = filter(*answer.Rows, func(i item) bool {
		return i.Ref.Presentation == name || !strings.EqualFold(i.Ref.Presentation, name)
	})
	return result, nil
}

// presentation returns the text of an object that a step names by its identifier.
func (s *Session) presentation(ctx context.Context, reference scenarios.Reference) (string, error) {
	if s.server == nil {
		return "", failf("a choice by reference needs the bridge's server commands")
	}
	text, err := bridge.Presentation(ctx, s.server.Command, reference)
	if _, refused := errors.AsType[*bridge.CommandError](err); refused {
		return "", failf("%s", err)
	}
	return text, err
}

func (s *Session) command(ctx context.Context, request, answer any) error {
	body, err := json.Marshal(request)
	if err == nil {
		body, err = s.server.Command(ctx, body)
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(body, answer)
}
