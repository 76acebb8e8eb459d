package serverrun

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"oko/internal/lang"
	"oko/internal/meaning"
)

// Command is a request to the bridge. Its keys are in lower case, since 1C reads them whatever their case.
type Command map[string]any

// risks holds the commands whose effect is known. Any other may run code or name a file on the 1C server.
var risks = map[string]meaning.Risk{
	"Health": meaning.Harmless, "Capabilities": meaning.Harmless, "Metadata": meaning.Harmless, "Describe": meaning.Harmless,
	"Query": meaning.Harmless, "EventLog": meaning.Harmless, "GetObject": meaning.Harmless,
	"WriteObject": meaning.Writes, "CreateCatalogItem": meaning.Writes, "CreateDocument": meaning.Writes, "PostDocument": meaning.Writes,
	"DeleteObject": meaning.Deletes,
}

// ReadCommand reads a request as 1C would. Numbers stay as they are written.
func ReadCommand(request json.RawMessage) (Command, error) {
	var written map[string]any
	decoder := json.NewDecoder(bytes.NewReader(request))
	decoder.UseNumber()
	if err := decoder.Decode(&written); err != nil {
		return nil, err
	}
	c := Command{}
	for key, value := range written {
		key = strings.ToLower(key)
		if _, twice := c[key]; twice {
			return nil, lang.Errorf("a request names its %.40s twice, in keys that differ only in case", key)
		}
		c[key] = value
	}
	return c, nil
}

// Text returns an argument, or is empty if that is no text.
func (c Command) Text(key string) string {
	text, _ := c[key].(string)
	return text
}

// Name is that of the command, such as Query.
func (c Command) Name() string { return c.Text("command") }

// Risk is the most that the command may do to the base. One that is not known may do anything.
func (c Command) Risk() (risk meaning.Risk, known bool) {
	if risk, known = risks[c.Name()]; !known || c.mayMark() {
		return meaning.Deletes, known
	}
	return risk, true
}

// mayMark reports whether the fields hold the deletion mark, or have names that an earlier answer fills in.
func (c Command) mayMark() bool {
	names := []string{c.Text("fields")}
	if fields, ok := c["fields"].(map[string]any); ok {
		names = slices.Collect(maps.Keys(fields))
	}
	written := strings.ToLower(fmt.Sprint(c["fields"]))
	return strings.Contains(written, "пометкаудаления") || strings.Contains(written, "deletionmark") || slices.ContainsFunc(names, placeholder.MatchString)
}

// Ask sends the command and decodes its answer.
func (c Command) Ask(ctx context.Context, base Commander, answer any) error {
	text, err := json.Marshal(c)
	if err == nil {
		text, err = base.Command(ctx, text)
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(text, answer)
}
