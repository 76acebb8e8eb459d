package manager

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"oko/internal/practice/config"
	"oko/internal/practice/testport"
	"oko/internal/practice/wording"
)

type scenario struct {
	Name                    string
	Steps                   []json.RawMessage
	CloseTestClientOnFinish bool
	DismissStartupDialogs   bool
	StartupDialogButtons    []string
	StartupDialogAttempts   int
	StartupSettleSeconds    seconds
}

func parseScenario(source []byte) (scenario, error) {
	s := scenario{
		Name: "unnamed-ui-scenario", CloseTestClientOnFinish: true, DismissStartupDialogs: true,
		StartupDialogAttempts: 5, StartupSettleSeconds: 3,
		StartupDialogButtons: strings.Fields("Продолжить Continue ОК OK Закрыть Close Пропустить Skip Позже Later Отмена Cancel"),
	}
	if err := json.Unmarshal(source, &s); err != nil {
		return s, wording.Errorf("Ошибка чтения JSON: %v", err)
	}
	if len(s.Steps) == 0 {
		return s, missing("steps")
	}
	return s, nil
}

type stepLabel struct {
	Index  int    `json:"index"`
	Action string `json:"action"`
	Name   string `json:"name"`
}

type stepResult struct {
	stepLabel
	Status      string `json:"status"`
	Actual      any    `json:"actual,omitempty"`
	Error       string `json:"error,omitempty"`
	Diagnostics object `json:"diagnostics,omitempty"`
	DurationMs  int64  `json:"durationMs"`
}

func status(ok bool) string {
	if ok {
		return "passed"
	}
	return "failed"
}

func (m *manager) runScenario(ctx context.Context, s scenario) (object, error) {
	m.aliases = map[string]int{}
	results := []stepResult{}
	progress := func(stage string, label *stepLabel) error {
		return m.session.SetJob(ctx, m.job, "running", object{
			"ok": true, "status": "running", "stage": stage, "name": s.Name, "steps": results, "step": label,
			"currentStep": cmp.Or(label, &stepLabel{}).Index, "totalSteps": len(s.Steps), "lastHeartbeatAt": config.FormatTime(time.Now()),
		})
	}
	dismissed, err := m.dismissDialogs(ctx, s)
	if err := cmp.Or(err, progress("connected", nil), sleep(ctx, s.StartupSettleSeconds.or(0))); err != nil {
		return nil, err
	}
	ok := true
	for i := 0; ok && i < len(s.Steps); i++ {
		step, parseErr := parseStep(s.Steps[i])
		label := stepLabel{i + 1, step.Action, cmp.Or(step.Name, fmt.Sprint("step-", i+1))}
		if err := progress("starting", &label); err != nil {
			return nil, err
		}
		result := m.runStep(ctx, label, step, parseErr)
		results, ok = append(results, result), result.Error == ""
		if err := progress(result.Status, &label); err != nil {
			return nil, err
		}
	}
	if !ok {
		m.discardAliased(ctx)
	}
	return object{
		"ok": ok, "status": status(ok), "name": s.Name, "count": len(results), "steps": results, "dismissedStartupDialogs": dismissed,
	}, nil
}

func (m *manager) runStep(ctx context.Context, label stepLabel, s *step, err error) stepResult {
	start, before := time.Now(), m.view
	result := stepResult{stepLabel: label}
	if err == nil {
		result.Actual, err = m.perform(ctx, s)
	}
	if result.Status = status(err == nil); err != nil {
		result.Actual, result.Error, result.Diagnostics = nil, err.Error(), diagnostics(m.view)
		if errors.Is(err, testport.ErrLost) {
			result.Diagnostics = object{"windows": []object{}, "forms": []object{}, "error": err.Error()}
		} else if strings.EqualFold(s.Action, "openNavigationLink") {
			result.Diagnostics["beforeNavigation"] = diagnostics(before)
		}
	}
	result.DurationMs = time.Since(start).Truncate(time.Second).Milliseconds()
	return result
}

func (m *manager) dismissDialogs(ctx context.Context, s scenario) ([]string, error) {
	dismissed := []string{}
	for s.DismissStartupDialogs && len(dismissed) < s.StartupDialogAttempts {
		button := buttonTitled(m.dialog(""), s.StartupDialogButtons...)
		if button == nil {
			break
		}
		if err := m.do(ctx, testport.OpPress, button); err != nil {
			return nil, err
		}
		dismissed = append(dismissed, button.Title)
	}
	return dismissed, nil
}

func (m *manager) discardAliased(ctx context.Context) {
	m.discard(ctx, func(f *testport.Form) bool {
		for alias, id := range m.aliases {
			if id == f.ID && !strings.HasPrefix(alias, "__") {
				return true
			}
		}
		return false
	})
}

// discard closes forms, topmost first, without saving. As in the bridge, failures are swallowed.
func (m *manager) discard(ctx context.Context, wanted func(*testport.Form) bool) {
	for _, f := range slices.Backward(m.view.Forms[1:]) {
		if wanted(f) && m.do(ctx, testport.OpClose, f.Node) == nil && m.formByID(f.ID) != nil {
			if no := buttonTitled(m.dialog(""), promptButtons["discard"]...); no != nil {
				_ = m.do(ctx, testport.OpPress, no)
			}
		}
	}
}
