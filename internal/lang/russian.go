package lang

import (
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

var catalogue = func() map[string]string { return nil }

// SetCatalogue gives the Russian for each message. Package russian calls it as the program starts.
func SetCatalogue(load func() map[string]string) { catalogue = load }

// directive matches a verb of fmt, or the forms of a word that follows a number: %d {шаг|шага|шагов}.
var directive = regexp.MustCompile(`%[-+# 0-9.]*(?:\[(\d+)\])?([a-zA-Z%])|\{([^{|}]*)\|([^{|}]*)\|([^{|}]*)\}`)

// russianf fills a translation in. The forms of a word go by the last whole number before them.
func russianf(format string, args []any) string {
	worded := slices.Clone(args)
	next, number := 0, int64(0)
	format = directive.ReplaceAllStringFunc(format, func(found string) string {
		parts := directive.FindStringSubmatch(found)
		verb := parts[2]
		if verb == "" {
			return parts[3+pluralForm(number)]
		}
		if index, err := strconv.Atoi(parts[1]); err == nil {
			next = index - 1
		}
		if verb == "%" || next >= len(args) {
			return found
		}
		if value := reflect.ValueOf(args[next]); verb == "d" && value.CanInt() {
			number = value.Int()
		} else if verb == "s" || verb == "v" || verb == "w" {
			worded[next] = inRussianWords(args[next])
		}
		if next++; verb == "w" {
			return strings.TrimSuffix(found, "w") + "v"
		}
		return found
	})
	return fmt.Sprintf(format, worded...)
}

// pluralForm is 0 for a number like 1, 1 for one like 2, and 2 for one like 5.
func pluralForm(n int64) int {
	switch n = max(n, -n) % 100; {
	case n/10 == 1 || n%10 == 0 || n%10 > 4:
		return 2
	case n%10 == 1:
		return 0
	}
	return 1
}

func inRussianWords(arg any) any {
	if worded, ok := translatable(arg); ok {
		return worded.In(Russian)
	}
	if value := reflect.ValueOf(arg); value.Kind() == reflect.Pointer && value.IsNil() {
		return arg
	}
	switch arg := arg.(type) {
	case time.Duration:
		return russianDuration(arg)
	case error:
		return russianError(arg)
	}
	return arg
}

var (
	durationPart = regexp.MustCompile(`(-?[\d.]+)(\pL+)`)
	units        = map[string]string{"h": "ч", "m": "мин", "s": "с", "ms": "мс", "µs": "мкс", "ns": "нс"}
)

func russianDuration(d time.Duration) string {
	var words []string
	for _, part := range durationPart.FindAllStringSubmatch(d.String(), -1) {
		if part[1] != "0" || d == 0 {
			words = append(words, part[1], units[part[2]])
		}
	}
	return strings.Join(words, " ")
}

// systemErrors are the commonest, which Go words in English on every system.
var systemErrors = map[error]Message{
	fs.ErrNotExist:       Deferf("no such file or directory"),
	fs.ErrPermission:     Deferf("permission denied"),
	syscall.ENOSPC:       Deferf("no space left on device"),
	syscall.ENOTDIR:      Deferf("not a directory"),
	syscall.ECONNREFUSED: Deferf("connection refused"),
	syscall.ECONNRESET:   Deferf("connection reset by peer"),
	syscall.EADDRINUSE:   Deferf("address already in use"),
}

func russianError(err error) string {
	text := err.Error()
	if rest, found := strings.CutSuffix(text, exec.ErrNotFound.Error()); found && errors.Is(err, exec.ErrNotFound) {
		return rest + Russian.Translate("executable file not found")
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		for known, message := range systemErrors {
			if rest, found := strings.CutSuffix(text, errno.Error()); found && errors.Is(errno, known) {
				return rest + message.In(Russian)
			}
		}
	}
	return text
}
