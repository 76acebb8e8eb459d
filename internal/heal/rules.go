package heal

import "oko/internal/lang"

// The rules by which code refuses a proposal.
const (
	noTarget     Rule = "noTarget"
	otherWay     Rule = "otherWay"
	otherCommand Rule = "otherCommand"
	otherField   Rule = "otherField"
	changesValue Rule = "changesValue"
	addsWrite    Rule = "addsWrite"
	hidesDialog  Rule = "hidesDialog"
	addsWork     Rule = "addsWork"
	fakesCheck   Rule = "fakesCheck"
	deadTarget   Rule = "deadTarget"
	unproved     Rule = "unproved"
	failsReplay  Rule = "failsReplay"
	repeated     Rule = "repeated"
)

// reason is why healing does not go on. The model reads its English, and the tester the run's language.
type reason struct {
	rule Rule
	lang.Message
}

func refuse(rule Rule, format string, args ...any) error {
	return &reason{rule, lang.Deferf(format, args...)}
}

// stop is a reason that is no proposal's fault, so no other proposal is sought.
func stop(format string, args ...any) error { return refuse("", format, args...) }

// final is the same reason as a stop.
func (r *reason) final() error { return &reason{"", r.Message} }

func (r *reason) Error() string { return r.In(lang.English) }
