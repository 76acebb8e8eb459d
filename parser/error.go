package parser

import (
	"fmt"
	"strconv"

	"oko/internal/lang"
)

// Class is the kind of fault for which a reply was rejected.
type Class string

// The classes.
const (
	Truncated     Class = "truncated"
	OutOfRange    Class = "out_of_range"
	UnknownAction Class = "unknown_action"
	BadArguments  Class = "bad_arguments"
	NoAction      Class = "no_action"
	TooLarge      Class = "too_large"
)

// Error is the rejection of a reply. Its text is written for the model: it says what was wrong and what
// is valid, in under a thousand characters.
type Error struct {
	Class  Class
	Detail string
}

func (e *Error) Error() string { return string(e.Class) + ": " + e.Detail }

// In is Error for a person. A Russian reader is told the class in words, and then what the model was told.
func (e *Error) In(l lang.Language) string {
	switch e.Class {
	case Truncated:
		return l.Sprintf("truncated|%s", e.Error())
	case OutOfRange:
		return l.Sprintf("out of range|%s", e.Error())
	case UnknownAction:
		return l.Sprintf("unknown action|%s", e.Error())
	case BadArguments:
		return l.Sprintf("bad arguments|%s", e.Error())
	case NoAction:
		return l.Sprintf("no action|%s", e.Error())
	case TooLarge:
		return l.Sprintf("too large|%s", e.Error())
	}
	return e.Error()
}

func reject(class Class, format string, args ...any) error {
	return &Error{Class: class, Detail: fmt.Sprintf(format, args...)}
}

func cutShort(what string) error {
	return reject(Truncated, "%s is not closed; think more briefly and write the whole action", what)
}

// excerpt quotes a model's own words in an error, bounded in length.
func excerpt(text string) string {
	const limit = 40
	if short := fmt.Sprintf("%.*s", limit, text); len(short) < len(text) {
		text = short + "…"
	}
	return strconv.Quote(text)
}
