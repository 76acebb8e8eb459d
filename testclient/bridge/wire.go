package bridge

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"time"

	"oko/internal/lang"
	"oko/scenarios"
)

// scenario is one batch as the manager reads it.
type scenario struct {
	Name        string `json:"name"`
	CloseClient bool   `json:"closeTestClientOnFinish"`
	Startup
	Steps []scenarios.Step `json:"steps"`
}

// quietScenario leaves the client as it is: by default a manager would press OK in a dialog that a test opened.
func quietScenario() scenario {
	return scenario{Startup: Startup{DismissDialogs: new(false), SettleSeconds: new(0.0)}}
}

// prepare turns steps into the extension's language. It stops at a reference that the infobase does not
// have, and returns that as the step's refusal.
func (c *Client) prepare(ctx context.Context, steps []scenarios.Step) (prepared []scenarios.Step, refusal, err error) {
	for _, step := range steps {
		if step.Action == scenarios.OpenNavigationLink && step.Link == "" && step.UUID != "" {
			if step.Link, err = objectLink(step.Opening); err != nil {
				return nil, nil, err
			}
			step.MetadataName, step.UUID = "", ""
		}
		if step.Reference != nil {
			text, err := Presentation(ctx, c.options.Target.Command, *step.Reference)
			if _, refused := errors.AsType[*CommandError](err); refused {
				return prepared, err, nil
			} else if err != nil {
				return nil, nil, err
			}
			step = expandReference(step, text)
		}
		step.Via, step.Text, step.Kind, step.ChoiceField, step.Reference = "", "", "", "", nil
		step.Pointer = scenarios.Pointer{Direction: step.Direction}
		prepared = append(prepared, step)
	}
	return prepared, nil, nil
}

var uuidGroups = regexp.MustCompile(`^([0-9a-f]{8})-([0-9a-f]{4})-([0-9a-f]{4})-([0-9a-f]{4})-([0-9a-f]{12})$`)

func objectLink(opening scenarios.Opening) (string, error) {
	kind := map[string]string{"catalog": "Справочник", "document": "Документ"}[strings.ToLower(opening.Kind)]
	if kind == "" || opening.MetadataName == "" {
		return "", lang.Errorf("openNavigationLink with a uuid needs a metadataName and the kind catalog or document")
	}
	uuid := strings.ToLower(opening.UUID)
	if !uuidGroups.MatchString(uuid) {
		return "", lang.Errorf("openNavigationLink: %q is not a UUID", opening.UUID)
	}
	return "e1cib/data/" + kind + "." + opening.MetadataName + "?ref=" + uuidGroups.ReplaceAllString(uuid, "$4$5$3$2$1"), nil
}

// Presentation returns the text by which an infobase shows an object. The command is that infobase's
// Service.Command.
func Presentation(ctx context.Context, command func(context.Context, json.RawMessage) (json.RawMessage, error), reference scenarios.Reference) (string, error) {
	// Strings and a boolean always encode.
	request, _ := json.Marshal(struct {
		Command       string `json:"command"`
		Kind          string `json:"kind"`
		Name          string `json:"name"`
		UUID          string `json:"uuid"`
		IncludeTables bool   `json:"includeTables"`
	}{Command: "GetObject", Kind: reference.Kind, Name: reference.MetadataName, UUID: reference.UUID})
	var answer struct {
		Ref struct {
			Presentation string `json:"presentation"`
		} `json:"ref"`
	}
	body, err := command(ctx, request)
	if err == nil {
		err = json.Unmarshal(body, &answer)
	}
	if err == nil && answer.Ref.Presentation == "" {
		err = &CommandError{Message: "the object has no text to choose it by"}
	}
	if err != nil {
		return "", lang.Errorf("reading %s %s: %w", reference.MetadataName, reference.UUID, err)
	}
	return answer.Ref.Presentation, nil
}

func expandReference(step scenarios.Step, text string) scenarios.Step {
	step.Value = cmp.Or(step.Value, &text)
	step.Expected = cmp.Or(step.Expected, &text)
	step.Strict = cmp.Or(step.Strict, new(true))
	row := scenarios.Row{cmp.Or(step.ChoiceField, step.Reference.ChoiceField, "Наименование"): text}
	switch {
	case step.ChoiceTable != nil:
		if step.ChoiceRow == nil {
			step.ChoiceRow = row
		}
	case step.Row == nil && (step.ChoiceForm != nil || strings.EqualFold(step.Strategy, "choiceForm")):
		step.Row = row
	}
	return step
}

// ownTime is the longest that the extension's own timeouts let a step take.
func ownTime(step scenarios.Step) time.Duration {
	const (
		defaultWait = 60.0
		rowWalk     = 60.0
	)
	wait := cmp.Or(step.Timeout, defaultWait)
	total := step.Seconds + step.PromptTimeout
	switch step.Action {
	case scenarios.AssertConnected, scenarios.InspectUI, scenarios.Pause:
	case scenarios.SelectReference, scenarios.SelectFromDropdown:
		// The form search, and then each try of two drop-down phases.
		total += wait * float64(1+2*cmp.Or(step.Attempts, 3))
	case scenarios.OpenForm, scenarios.OpenDataProcessor, scenarios.OpenTaskExecutionForm:
		// These wait for their form a second time after the client's answer.
		total += wait
		if step.TargetForm != nil {
			total += cmp.Or(step.TargetForm.Timeout, defaultWait)
		}
	case scenarios.HandleDialog:
		// The dialog, and then its button in three containers.
		total += 4 * wait
	default:
		total += wait
	}
	for _, selector := range []*scenarios.Selector{
		step.Field, step.Button, step.Table, step.Element, step.TargetForm, step.ChoiceForm, step.ChoiceTable, step.DialogButton,
	} {
		if selector != nil {
			total += cmp.Or(selector.Timeout, defaultWait)
		}
	}
	if step.Row != nil || step.ChoiceRow != nil {
		total += rowWalk
	}
	if step.OnChangeWait != nil {
		total += float64(*step.OnChangeWait)
	}
	return seconds(total)
}

// seconds converts a user's number, capped so that no sum of durations overflows.
func seconds(count float64) time.Duration {
	const week = 7 * 24 * 3600
	return time.Duration(min(count, week) * float64(time.Second))
}
