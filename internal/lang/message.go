package lang

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Translatable is a value that is worded for each language. As an argument of a message it takes the message's.
type Translatable interface {
	In(Language) string
}

// hint begins a message whose Russian depends on where it stands, as in "table|in". It is never shown.
var hint = regexp.MustCompile(`^[a-z ]+\|`)

// Translate returns a message that is no format.
func (l Language) Translate(message string) string {
	if l == Russian {
		if translation, ok := catalogue()[message]; ok {
			return translation
		}
	}
	return message[len(hint.FindString(message)):]
}

// Sprintf translates a format and fills it in.
func (l Language) Sprintf(format string, args ...any) string { return Deferf(format, args...).In(l) }

// Text is Language.Translate in the language of the process.
func Text(message string) string { return Current().Translate(message) }

// Sprintf is Language.Sprintf in the language of the process.
func Sprintf(format string, args ...any) string { return Current().Sprintf(format, args...) }

// Message is a text whose language is chosen when it is shown. It is for tables, which are made before the language
// is known, and for a text that has readers in both languages.
type Message struct {
	format string
	args   []any
}

// Deferf returns a message that is not yet translated.
func Deferf(format string, args ...any) Message {
	if false {
		_ = fmt.Sprintf(format, args...) // has go vet check the callers
	}
	return Message{format, args}
}

// In implements Translatable.
func (m Message) In(l Language) string {
	if l == Russian {
		return russianf(l.Translate(m.format), m.args)
	}
	args := slices.Clone(m.args)
	for i, arg := range args {
		if worded, ok := translatable(arg); ok {
			args[i] = worded.In(l)
		}
	}
	return fmt.Sprintf(strings.ReplaceAll(l.Translate(m.format), "%w", "%v"), args...)
}

// String is the message in English.
func (m Message) String() string { return m.In(English) }

// Errorf is fmt.Errorf for a message. The error is translated when it is printed, so it serves as a sentinel too.
func Errorf(format string, args ...any) error {
	return &messageError{Message{format, args}, fmt.Errorf(format, args...)}
}

type messageError struct {
	Message
	// plain is fmt's own error, which holds the causes.
	plain error
}

func (e *messageError) Error() string {
	if Current() == English {
		return e.plain.Error()
	}
	return e.In(Russian)
}

func (e *messageError) Unwrap() error { return e.plain }

// Words is a vocabulary that programs read in English, such as the statuses. Each word is also a message.
type Words[T ~string] []T

// In returns a word as a person is to read it. One that is not in the vocabulary stays as it is.
func (w Words[T]) In(l Language, word T) string {
	if slices.Contains(w, word) {
		return l.Translate(string(word))
	}
	return string(word)
}

// Defer is In for a reader who is not yet known.
func (w Words[T]) Defer(word T) Message {
	if slices.Contains(w, word) {
		return Message{format: string(word)}
	}
	return Deferf("%s", string(word))
}
