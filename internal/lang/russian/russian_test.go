package russian

import (
	"maps"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
)

var (
	verb        = regexp.MustCompile(`%([-+# 0-9.]*)(?:\[(\d+)\])?([a-zA-Z%])`)
	letter      = regexp.MustCompile(`[A-Za-z]`)
	sentence    = regexp.MustCompile(`\b[a-z]+ [a-z]{2,}`)
	strayPlural = regexp.MustCompile(`^[^%]*\{[^{}]*\||\{[^{|}]*\|[^{|}]*\}`)
)

func TestTheCatalogueFitsTheSource(t *testing.T) {
	catalogue, err := read(files)
	if err != nil {
		t.Fatal(err)
	}
	s := readSource(t)
	unused := maps.Clone(catalogue)
	for _, m := range s.messages() {
		delete(unused, m.text)
		if catalogue[m.text] == "" && letter.MatchString(verb.ReplaceAllString(m.text, "")) {
			t.Errorf("%s: add this, with its Russian on the next line, to a file of internal/lang/russian:\n%q", m.place, m.text)
		}
	}
	for english := range unused {
		t.Errorf("the source has no such message; remove its entry:\n%q", english)
	}
	for english, russian := range catalogue {
		if !maps.Equal(verbsOf(english), verbsOf(russian)) {
			t.Errorf("the verbs differ; to change their order, number them as in %%[2]s:\n%q\n%q", english, russian)
		}
		if strayPlural.MatchString(russian) {
			t.Errorf("a word has three forms and follows its number, as in %%d {шаг|шага|шагов}:\n%q", russian)
		}
	}

	for c, argument := range s.translated {
		if _, isConstant := s.constant(c.pkg, argument); !isConstant && c.parameter(argument) < 0 && c.pkg != "lang" {
			t.Errorf("%s: a message must be a constant; pass any other text as its argument", s.positions.Position(argument.Pos()))
		}
	}
	for _, c := range s.calls {
		if c.callee != "errors.New" && c.callee != "fmt.Errorf" || c.pkg == "russian" {
			continue
		}
		if text, _ := s.constant(c.pkg, c.Args[0]); sentence.MatchString(verb.ReplaceAllString(text, "")) {
			t.Errorf("%s: make this error with lang.Errorf, so that it is translated", s.positions.Position(c.Pos()))
		}
	}
}

// verbsOf gives the verb of each argument, with its flags.
func verbsOf(format string) map[int]string {
	verbs, next := map[int]string{}, 1
	for _, parts := range verb.FindAllStringSubmatch(format, -1) {
		if index, err := strconv.Atoi(parts[2]); err == nil {
			next = index
		}
		if parts[3] != "%" {
			verbs[next] = parts[1] + parts[3]
			next++
		}
	}
	return verbs
}

func TestAMalformedFileIsNamedWithItsLine(t *testing.T) {
	for content, want := range map[string]string{
		"\"a\"\n\n\"b\"\n\"б\"\n":        "a.txt:2: a quoted text",
		"# x\n\"a\"\n\"а\"\n\n\"b\"":     "a.txt:6: a quoted text",
		"a\nа\n":                         "a.txt:1: a quoted text",
		"\"a\"\n\"а\"\n\n`a`\n\"я\"\r\n": "a.txt:4: the message already has",
	} {
		if _, err := read(fstest.MapFS{"a.txt": {Data: []byte(content)}}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: %v", content, err)
		}
	}
}
