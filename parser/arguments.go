package parser

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// arguments reads the values of one call. It keeps the first fault and returns harmless values after it,
// so that a verb reads as a plain list of what it needs.
type arguments struct {
	call
	surface
	dialect *dialect
	fault   *Error
}

// textNames are the names under which the families pass a verb's only text.
var textNames = []string{"text", "content", "message", "reason", "question", "link"}

var (
	// A one-digit exponent keeps a number from overflowing or vanishing.
	numberPattern = regexp.MustCompile(`^[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d)?$`)
	asBrackets    = strings.NewReplacer(
		"<|box_start|>", "[", "<|box_end|>", "]", "<point>", "[", "</point>", "]", "<bbox>", "[", "</bbox>", "]",
		"(", "[", ")", "]", "（", "[", "）", "]", "<", "[", ">", "]", "，", ",")
)

func find(args []argument, names ...string) (argument, bool) {
	for _, name := range names {
		if i := slices.IndexFunc(args, func(arg argument) bool { return arg.name == name }); i >= 0 {
			return args[i], true
		}
	}
	return argument{}, false
}

func checkRepeats(args []argument) error {
	seen := map[string]bool{}
	for _, arg := range args {
		if arg.name != "" && seen[arg.name] {
			return reject(BadArguments, "the argument %s is given twice; give it once", excerpt(arg.name))
		}
		seen[arg.name] = true
	}
	return nil
}

func (a *arguments) failAs(class Class, format string, args ...any) {
	if a.fault == nil {
		a.fault = &Error{Class: class, Detail: fmt.Sprintf(format, args...)}
	}
}

func (a *arguments) fail(format string, args ...any) { a.failAs(BadArguments, format, args...) }

func (a *arguments) has(names ...string) bool {
	_, ok := find(a.args, names...)
	return ok
}

func (a *arguments) unnamed() []argument {
	return slices.DeleteFunc(slices.Clone(a.args), func(arg argument) bool { return arg.name != "" })
}

// atMost refuses surplus unnamed values, which would otherwise be dropped from a text or a check.
func (a *arguments) atMost(count int) {
	if len(a.unnamed()) > count {
		a.fail("there are too many arguments; put each text in quotes")
	}
}

// value finds an argument by its place or by one of its names.
func (a *arguments) value(place int, names ...string) (argument, bool) {
	arg, named := find(a.args, names...)
	if unnamed := a.unnamed(); place < len(unnamed) {
		if named {
			a.fail("%s is given twice", arg.name)
		}
		return unnamed[place], true
	}
	return arg, named
}

// text returns a string, or a bare value as it was written.
func (a *arguments) text(place int, names ...string) string {
	arg, ok := a.value(place, names...)
	switch {
	case !ok, !arg.quoted && arg.text == "":
		a.fail("%s is missing", names[0])
	case !arg.quoted && arg.name != "" && strings.ContainsAny(arg.text[:1], "[{"):
		a.fail("%s must be a string", arg.name)
	}
	return arg.text
}

func (a *arguments) nonBlank(place int, names ...string) string {
	text := a.text(place, names...)
	if strings.TrimSpace(text) == "" {
		a.fail("%s is blank", names[0])
	}
	return text
}

func (a *arguments) flag(name string, absent bool) bool {
	arg, ok := find(a.args, name)
	if !ok {
		return absent
	}
	value, err := strconv.ParseBool(strings.TrimSpace(arg.text))
	if err != nil {
		a.fail("%s must be true or false", name)
	}
	return value
}

// parseNumbers reads numbers in any of the brackets and tags that the families put around a position.
func parseNumbers(text string) ([]float64, bool) {
	text = asBrackets.Replace(text)
	var values []float64
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("[],", r) }) {
		field = strings.Trim(field, quotes)
		value, err := strconv.ParseFloat(field, 64)
		if err != nil || !numberPattern.MatchString(field) {
			return nil, false
		}
		values = append(values, value)
	}
	return values, len(values) > 0 && strings.Count(text, "[") == strings.Count(text, "]")
}

func (a *arguments) numbersIn(arg argument) []float64 {
	values, ok := parseNumbers(arg.text)
	if !ok {
		a.fail("expected plain numbers and found %s", excerpt(arg.text))
		return nil
	}
	return values
}

// number returns the first of the named arguments that is present, or 0.
func (a *arguments) number(names ...string) float64 {
	arg, ok := find(a.args, names...)
	if !ok {
		return 0
	}
	values := a.numbersIn(arg)
	if len(values) != 1 {
		a.fail("%s must be one number", arg.name)
		return 0
	}
	return values[0]
}

// numbers returns the unnamed numbers, and then the values of the remaining names up to the first that
// is absent. Quoted words among them, such as a caption, are passed over.
func (a *arguments) numbers(names ...string) []float64 {
	var values []float64
	for _, arg := range a.unnamed() {
		if _, numeric := parseNumbers(arg.text); numeric || !arg.quoted {
			values = append(values, a.numbersIn(arg)...)
		}
	}
	if given := names[:min(len(values), len(names))]; a.has(given...) {
		a.fail("a number is given both by place and by name")
	}
	for len(values) < len(names) && a.has(names[len(values)]) {
		values = append(values, a.number(names[len(values)]))
	}
	return values
}
