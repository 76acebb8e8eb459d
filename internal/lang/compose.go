package lang

import (
	"errors"
	"reflect"
	"strings"
)

// Join returns a message that lists the items. The separator is a text or a message.
func Join[T any](items []T, separator any) Message {
	var args []any
	for i, item := range items {
		if i > 0 {
			args = append(args, separator)
		}
		args = append(args, item)
	}
	return Message{strings.Repeat("%v", len(args)), args}
}

// Filtered returns a message that passes a value's text through a filter, such as a mask, in either language.
func Filtered(filter func(string) string, value any) Message {
	return Deferf("%v", filtered{filter, Deferf("%v", value)})
}

type filtered struct {
	filter func(string) string
	Message
}

func (f filtered) In(l Language) string { return f.filter(f.Message.In(l)) }

// Wording serves a type that keeps an English text in an exported field, and its message beside it. It returns the
// message, or the text as it is if someone has set that alone.
func Wording(english string, m Message) Message {
	if m.String() == english {
		return m
	}
	return Deferf("%s", english)
}

var joinedErrors = reflect.TypeOf(errors.Join(errors.ErrUnsupported))

// translatable returns a value that is worded for each language as such. So are the errors in one of errors.Join.
func translatable(value any) (Translatable, bool) {
	if v := reflect.ValueOf(value); v.Kind() == reflect.Pointer && v.IsNil() {
		return nil, false
	}
	if joined, ok := value.(interface{ Unwrap() []error }); ok && reflect.TypeOf(value) == joinedErrors {
		return Join(joined.Unwrap(), "\n"), true
	}
	t, ok := value.(Translatable)
	return t, ok
}
