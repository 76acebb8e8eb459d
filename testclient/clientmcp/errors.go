package clientmcp

import (
	"cmp"
	"errors"

	"oko/internal/lang"
	"oko/testclient"
)

var (
	// ErrUnsupported means that the devkit has no way to do a step.
	ErrUnsupported = lang.Errorf("the clientmcp back end cannot do this")
	// ErrUnavailable means that the manager does not answer as the devkit does.
	ErrUnavailable = lang.Errorf("the test manager's MCP server is unavailable")
	// ErrClientLost means that the manager answers, and cannot reach the client.
	ErrClientLost = lang.Errorf("the test manager cannot reach the 1C client")
	// ErrStalled means that a call got no answer in time. It may still take effect, so it is not sent again.
	ErrStalled = lang.Errorf("the test manager has stalled")
)

const useBridge = "use the bridge back end (--testclient bridge)"

// UnprovedError means that a field shows the right text, and nothing shows that a value is behind it.
type UnprovedError struct {
	// Reason is English.
	Field, Text, Reason string

	wording *lang.Message
}

func unprovedf(field, text, format string, args ...any) error {
	reason := lang.Deferf(format, args...)
	return &UnprovedError{field, text, reason.String(), &reason}
}

func (e *UnprovedError) Error() string { return e.In(lang.Current()) }

// In is Error in one of the languages of Oko's command line.
func (e *UnprovedError) In(l lang.Language) string {
	return l.Sprintf("%q shows %q, but the clientmcp back end cannot prove that this is its value: %s; to read the value itself, %s",
		e.Field, e.Text, lang.Wording(e.Reason, *cmp.Or(e.wording, &lang.Message{})), lang.Deferf(useBridge))
}

// failure is a step's verdict on the application. Any other error leaves the step without one.
type failure struct {
	message lang.Message
	lacks   testclient.Lack
	// code is the devkit's, if it was the devkit that refused.
	code string
}

func (f *failure) Error() string { return f.In(lang.Current()) }

func (f *failure) In(l lang.Language) string { return f.message.In(l) }

func failf(format string, args ...any) error { return lackf("", format, args...) }

func lackf(lacks testclient.Lack, format string, args ...any) error {
	return &failure{message: lang.Deferf(format, args...), lacks: lacks}
}

func isFailure(err error) bool { return errors.As(err, new(*failure)) }

func hasCode(err error, code string) bool {
	f, ok := errors.AsType[*failure](err)
	return ok && f.code == code
}

func lacks(err error, what testclient.Lack) bool {
	f, ok := errors.AsType[*failure](err)
	return ok && f.lacks == what && f.code != ambiguous
}
