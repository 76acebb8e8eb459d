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
	rule             Rule
	english, russian string
	args             []any
}

func refuse(rule Rule, english, russian string, args ...any) error {
	return &reason{rule, english, russian, args}
}

// stop is a reason that is no proposal's fault, so no other proposal is sought.
func stop(english, russian string, args ...any) error { return refuse("", english, russian, args...) }

func (r *reason) in(l lang.Language) string { return l.Sprintf(r.english, r.russian, r.args...) }

func (r *reason) Error() string { return r.in(lang.English) }
