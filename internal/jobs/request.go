package jobs

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"oko/internal/config"
	"oko/internal/lang"
	"oko/internal/meaning"
	"oko/internal/model"
	"oko/internal/secret"
	"oko/internal/strictyaml"
)

// Kind is what a job does with each of its cases.
type Kind string

// The kinds. Each is the command of that name, except Save, which saves the draft of an earlier Do.
const (
	Do      Kind = "do"
	Run     Kind = "run"
	Plan    Kind = "plan"
	Explore Kind = "explore"
	Review  Kind = "review"
	Save    Kind = "save"
)

// Request asks for a job. Its tags are also the documentation of MCP's start_job.
type Request struct {
	Kind   Kind   `json:"kind" jsonschema:"what to do with each case"`
	Target string `json:"target,omitempty" jsonschema:"the application to test; may be left out if there is only one"`
	Cases  []Case `json:"cases" jsonschema:"run one after another, each on a fresh start of the application"`
	// Allow is reads, writes or deletes.
	Allow          string        `json:"allow,omitempty" jsonschema:"reads, writes or deletes: lowers what this job may do to a 1C base; it cannot raise it"`
	Heal           bool          `json:"heal,omitempty" jsonschema:"run: let Oko's model repair a step whose target has moved or been renamed; the result holds the diff, and no file is changed"`
	MaxSteps       int           `json:"max_steps,omitempty" jsonschema:"lowers the limit on a case's steps"`
	TimeoutSeconds int           `json:"timeout_seconds,omitempty" jsonschema:"lowers the time limit of a case"`
	Lang           lang.Language `json:"lang,omitempty" jsonschema:"ru or en: the language of summaries and findings"`
	// Attended says that a person watches: the job then waits for answers, and can be taken over. It needs
	// a Caller that is Attended.
	Attended bool `json:"-"`
}

// Case is one item of a job. Each kind takes the fields that name it, and refuses the others.
type Case struct {
	ID   string `json:"id,omitempty" jsonschema:"your own id, returned with the result; by default the case's number"`
	Task string `json:"task,omitempty" jsonschema:"do: the task in plain language; plan: the requirement; explore: an optional goal; review: an optional question"`

	Expect []string `json:"expect,omitempty" jsonschema:"do: texts that the final screen must show"`
	Check  string   `json:"check,omitempty" jsonschema:"do: the text of a scenario to run as the final check"`

	Path     string `json:"path,omitempty" jsonschema:"run: a scenario file or a folder of them; review: a picture or a folder of them; relative to your folder"`
	Scenario string `json:"scenario,omitempty" jsonschema:"run: the text of a scenario in YAML or JSON, in place of path"`

	Save      string `json:"save,omitempty" jsonschema:"do, save: the scenario file to write, such as receipt.yaml; plan: the folder for its scenarios"`
	Overwrite bool   `json:"overwrite,omitempty" jsonschema:"do, save: replace that scenario; plan: plan anew, where it would resume the plan in that folder"`
	Prove     bool   `json:"prove,omitempty" jsonschema:"do, save, plan: replay before saving even if that writes to the base a second time"`

	Include []string `json:"include,omitempty" jsonschema:"explore: parts of the captions to visit"`
	Exclude []string `json:"exclude,omitempty" jsonschema:"explore: parts of the captions to avoid"`

	Images   []Image `json:"images,omitempty" jsonschema:"review: pictures, in place of path"`
	Baseline string  `json:"baseline,omitempty" jsonschema:"review: the picture or folder to compare with, relative to your folder"`

	OfJob  string `json:"of_job,omitempty" jsonschema:"an earlier job of yours. review: its frames are reviewed; save: its draft is saved; explore: the walk is compared with it"`
	OfCase string `json:"of_case,omitempty" jsonschema:"the case of that job, if it had several"`
}

// Image is a picture that is sent with a request.
type Image struct {
	Name string `json:"name,omitempty"`
	Data string `json:"data" jsonschema:"PNG, JPEG or BMP in base64"`
}

const (
	maxIDRunes   = 200
	maxTaskRunes = 20_000
	// maxSentBytes bounds the text that a waiting job keeps in memory.
	maxSentBytes = 2 << 20
)

// order is a request that has been checked.
type order struct {
	Request
	caller  *Caller
	target  Target
	allowed meaning.Risk
	config  config.Config
	// vault is the job's own, so that one caller's secrets are never another's to use.
	// userVault is the same one with no limit, for the target's description.
	vault, userVault *secret.Vault
	providers        []model.Provider
	works            []work
}

// prepare finds all that is wrong with a request, while nothing has been started.
func (q *Queue) prepare(c *Caller, r Request) (*order, error) {
	kind, known := kinds[r.Kind]
	switch limit := q.o.Config.Server.Limits.Cases; {
	case !known:
		return nil, lang.Errorf("%.40q is not a kind of job: use do, run, plan, explore, review or save", r.Kind)
	case len(r.Cases) == 0 || len(r.Cases) > limit:
		return nil, lang.Errorf("a job takes from 1 to %d cases, and this one has %d", limit, len(r.Cases))
	case r.Heal && r.Kind != Run:
		return nil, lang.Errorf("heal goes with the kind run")
	}
	o, err := q.orderOf(c, r)
	if err != nil {
		return nil, err
	}
	o.Cases = slices.Clone(r.Cases)
	var problems []error
	sent := 0
	for i := range o.Cases {
		item := &o.Cases[i]
		if sent += len(item.Scenario) + len(item.Check); sent > maxSentBytes {
			return nil, lang.Errorf("the scenarios of one job may take %d bytes in all", maxSentBytes)
		}
		item.ID = cmp.Or(item.ID, strconv.Itoa(i+1))
		var w work
		if err = errors.Join(kind.refuseOthers(*item, r.Kind), o.checkTexts(*item, o.Cases[:i])); err == nil {
			w, err = kind.prepare(q, o, *item)
		}
		if o.works = append(o.works, w); errors.Is(err, config.ErrNoModel) {
			return nil, err
		}
		if err != nil {
			problems = append(problems, lang.Errorf("case %.40s: %w", item.ID, err))
		}
	}
	return o, errors.Join(problems[:min(len(problems), 10)]...)
}

func (q *Queue) orderOf(c *Caller, r Request) (*order, error) {
	o := &order{Request: r, caller: c, config: q.o.Config, userVault: q.o.NewVault()}
	o.vault = o.userVault.Limited(c.Secrets)
	var targetErr, allowErr, otherErr error
	if r.Kind != Review && (r.Kind != Save || r.Target != "") {
		o.target, targetErr = c.target(r.Target)
	}
	o.allowed, allowErr = c.allowance(r.Allow)
	switch {
	case r.Attended && !c.Attended:
		otherErr = lang.Errorf("%w: this token is not marked attended", ErrForbidden)
	case r.MaxSteps < 0 || r.TimeoutSeconds < 0:
		otherErr = lang.Errorf("max_steps and timeout_seconds must not be negative")
	case r.Lang != "":
		otherErr = o.config.Lang.UnmarshalText([]byte(r.Lang))
	}
	limits := &o.config.Limits
	limits.Steps = min(limits.Steps, cmp.Or(r.MaxSteps, limits.Steps))
	return o, errors.Join(targetErr, allowErr, otherErr)
}

// timeLimit is that of one case, given the target's own.
func (o *order) timeLimit(ofTarget time.Duration) time.Duration {
	limit := cmp.Or(ofTarget, o.config.Limits.Time.Duration)
	if asked := o.TimeoutSeconds; asked > 0 && float64(asked) < limit.Seconds() {
		return time.Duration(asked) * time.Second
	}
	return limit
}

func (o *order) checkTexts(c Case, earlier []Case) error {
	switch {
	case utf8.RuneCountInString(c.ID) > maxIDRunes || utf8.RuneCountInString(c.Task) > maxTaskRunes:
		return lang.Errorf("an id may have %d characters, and a task %d", maxIDRunes, maxTaskRunes)
	case slices.ContainsFunc(earlier, func(other Case) bool { return other.ID == c.ID }):
		return lang.Errorf("an earlier case has the same id")
	}
	return errors.Join(o.vault.Admit(c.Task), o.vault.Admit(c.Expect...))
}

// refuseOthers names a field that the kind would ignore: an ignored expectation could pass a test that should fail.
func (k kind) refuseOthers(c Case, name Kind) error {
	value := reflect.ValueOf(c)
	for _, field := range strictyaml.Fields(value.Type()) {
		given := value.FieldByIndex(field.Index)
		empty := given.IsZero() || given.Kind() == reflect.Slice && given.Len() == 0
		if !empty && field.Key != "id" && !slices.Contains(strings.Fields(k.takes), field.Key) {
			return lang.Errorf("%s does not go with the kind %s, which takes %s", field.Key, name, strings.ReplaceAll(k.takes, " ", ", "))
		}
	}
	return nil
}

func (q *Queue) needModel(o *order) (err error) {
	if o.providers == nil {
		o.providers, err = q.o.Models(o.vault)
	}
	return err
}
