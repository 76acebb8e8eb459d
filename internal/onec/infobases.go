package onec

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"oko/internal/lang"
	"oko/internal/textfile"
)

// infobases reads the user's ibases.v8i and the shared lists that 1cestart.cfg names.
func (h Host) infobases() (bases []listed, places []string, err error) {
	shared, err := h.starterPaths("CommonInfoBases")
	if err != nil {
		return nil, nil, err
	}
	for _, file := range append(h.starterFiles("ibases.v8i"), shared...) {
		text, err := textfile.Read(file, maxFileSize)
		if errors.Is(err, fs.ErrNotExist) && !slices.Contains(shared, file) {
			places = append(places, lang.Sprintf("%s (absent)", file))
			continue
		}
		if err != nil {
			return nil, nil, lang.Errorf("read a list of infobases: %w", err)
		}
		entries, err := parseInfobaseList(file, string(text))
		if err != nil {
			return nil, nil, err
		}
		bases = append(bases, withoutCopies(entries, bases)...)
		places = append(places, file)
	}
	return bases, places, nil
}

// withoutCopies drops the entries that an earlier list has under the same name and address: a base is
// often both in a shared list and in the user's own.
func withoutCopies(entries, earlier []listed) []listed {
	key := func(e listed) [4]string { return [4]string{e.names[0], e.base.File, e.base.Server, e.base.Web} }
	seen := make(map[[4]string]bool, len(earlier))
	for _, entry := range earlier {
		seen[key(entry)] = true
	}
	return slices.DeleteFunc(entries, func(entry listed) bool { return seen[key(entry)] })
}

type section struct {
	name string
	line int
	// values are under lower-case keys.
	values map[string]string
}

func parseInfobaseList(file, text string) ([]listed, error) {
	var sections []section
	for i, line := range strings.Split(text, "\n") {
		// Lists that were joined together have a byte order mark in the middle.
		line = strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF"))
		key, value, isPair := strings.Cut(line, "=")
		switch {
		case line == "" || line[0] == ';' || line[0] == '#':
		case line[0] == '[' && line[len(line)-1] == ']':
			sections = append(sections, section{strings.TrimSpace(line[1 : len(line)-1]), i + 1, map[string]string{}})
		case isPair && len(sections) > 0:
			sections[len(sections)-1].values[strings.ToLower(strings.TrimSpace(key))] = strings.TrimSpace(value)
		default:
			return nil, lang.Errorf("%s:%d: the list of infobases is damaged: expected [a name], then Key=value lines", file, i+1)
		}
	}
	var bases []listed
	for _, s := range sections {
		// A section with no address is a folder of the list.
		if s.values["connect"] != "" {
			base, err := s.base()
			bases = append(bases, listed{[]string{s.name}, fmt.Sprintf("%s:%d", file, s.line), base, err})
		}
	}
	return bases, nil
}

func (s section) base() (Base, error) {
	base, err := parseConnection(s.values["connect"])
	if err != nil {
		return Base{}, err
	}
	base.Platform = s.values["version"]
	switch strings.ToLower(s.values["app"]) {
	case "thinclient", "webclient":
		base.Client = Thin
	case "thickclient":
		base.Client = Thick
	}
	words, closed := splitOutsideQuotes(s.values["additionalparameters"], " \t")
	if !closed {
		return Base{}, lang.Errorf("AdditionalParameters has an unclosed quote")
	}
	for i, word := range words {
		words[i] = unquoteArgument(word)
	}
	// Testers often keep /TestManager here for other tools.
	base.Args = parseOptions(words, nil).without(ownSwitches...).normalised().arguments()
	return base, nil
}

// parseConnection reads File="dir"; or Srvr="host";Ref="base"; or ws="url"; with any Usr and Pwd.
func parseConnection(text string) (Base, error) {
	pairs, closed := splitOutsideQuotes(text, ";")
	if !closed {
		return Base{}, lang.Errorf("the connection string has an unclosed quote")
	}
	values := map[string]string{}
	for _, pair := range pairs {
		key, value, _ := strings.Cut(pair, "=")
		values[strings.ToLower(strings.TrimSpace(key))] = unquote(strings.TrimSpace(value))
	}
	base := Base{File: values["file"], Web: values["ws"], User: values["usr"], Password: values["pwd"]}
	if values["srvr"] != "" && values["ref"] != "" {
		base.Server = values["srvr"] + `\` + values["ref"]
	}
	if base.File+base.Server+base.Web == "" {
		return base, lang.Errorf("the connection string needs File=, or Srvr= and Ref=, or ws=")
	}
	return base, nil
}

// splitOutsideQuotes splits a text at separators, and reports whether all its quotes were closed. In 1C a
// backslash escapes nothing, so a shell's rules would spoil Windows paths.
func splitOutsideQuotes(text, separators string) (parts []string, closed bool) {
	closed = true
	from := 0
	for at, r := range text {
		if r == '"' {
			closed = !closed
		} else if closed && strings.ContainsRune(separators, r) {
			parts = append(parts, text[from:at])
			from = at + 1
		}
	}
	return slices.DeleteFunc(append(parts, text[from:]), func(part string) bool { return part == "" }), closed
}

// unquote takes off 1C's quoting, in which a quote inside a value is doubled.
func unquote(text string) string {
	if len(text) < 2 || text[0] != '"' || text[len(text)-1] != '"' {
		return text
	}
	return strings.ReplaceAll(text[1:len(text)-1], `""`, `"`)
}
