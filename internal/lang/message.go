package lang

import (
	"fmt"
	"slices"
)

// Translatable is a value that is worded for each language. As an argument of a message it takes the message's.
type Translatable interface {
	In(Language) string
}

// Translate returns a message that is no format.
func (l Language) Translate(message string) string {
	if translation, ok := l.translation(message); ok {
		return translation
	}
	return message
}

func (l Language) sprintf(format string, args ...any) string {
	if translation, ok := l.translation(format); ok {
		return russianf(translation, args)
	}
	if l == Russian {
		// A format with no words, such as "%s: %v", has no entry, but its arguments have a language.
		return russianf(format, args)
	}
	return fmt.Sprintf(format, args...)
}

// Text is Language.Translate in the language of the process.
func Text(message string) string { return Current().Translate(message) }

// Sprintf translates a format to the language of the process, and fills it in.
func Sprintf(format string, args ...any) string { return Current().sprintf(format, args...) }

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
func (m Message) In(l Language) string { return l.sprintf(m.format, m.args...) }

// String is the message in English.
func (m Message) String() string { return m.In(English) }

// Errorf is fmt.Errorf for a message. The error is translated when it is printed, so it serves as a sentinel too.
func Errorf(format string, args ...any) error {
	return &messageError{Message{format, args}, fmt.Errorf(format, args...)}
}

type messageError struct {
	message Message
	// plain holds the English text and what it wraps.
	plain error
}

func (e *messageError) Error() string {
	if l := Current(); l != English {
		return e.message.In(l)
	}
	return e.plain.Error()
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
