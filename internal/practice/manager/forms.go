package manager

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"oko/internal/practice/testport"
	"oko/internal/practice/wording"
)

var (
	promptButtons = map[string][]string{
		"discard": {"Нет", "No", "Не сохранять", "Don't Save"},
		"save":    {"Да", "Yes", "Сохранить", "Save"},
		"cancel":  {"Отмена", "Cancel"},
	}
	formKinds = map[string]string{
		"catalog": "Справочник", "document": "Документ", "task": "Задача", "dataprocessor": "Обработка", "report": "Отчет",
	}
	errNoDialog = wording.Error("Modal dialog was not found")
)

func (m *manager) openLink(ctx context.Context, s *step) (any, error) {
	before := m.view
	if err := m.call(ctx, testport.Request{Op: testport.OpLink, Text: s.Link}); errors.Is(err, testport.ErrLost) {
		return nil, err
	} else if err != nil {
		return nil, bridgeError("Navigation command was rejected", err)
	}
	_, err := m.newForm(ctx, *s.TargetForm, before)
	return s.Link, err
}

// openForm goes through the job, so it works only if the client was given the same job id.
func (m *manager) openForm(ctx context.Context, s *step) (any, error) {
	name := "ОбщаяФорма." + s.MetadataName
	if kind, ok := formKinds[strings.ToLower(s.MetadataKind)]; ok {
		name = kind + "." + s.MetadataName + ".Форма." + s.FormName
	}
	if f := m.formWhere(s.TargetForm.matchesForm); f != nil {
		m.remember(s.TargetForm.SaveAs, f)
		return name, m.do(ctx, testport.OpShow, f.Node)
	}
	before := m.view
	if err := m.session.SetJob(ctx, m.job, "client-form-request", object{"formName": name}); err != nil {
		return nil, err
	}
	if err := m.do(ctx, testport.OpNavigate, nil); err != nil {
		return nil, err
	}
	job, err := m.session.Job(ctx, m.job)
	var answer struct{ Error string }
	switch {
	case err != nil:
		return nil, err
	case job.Status != "client-form-response" || json.Unmarshal([]byte(job.Result), &answer) != nil:
		return nil, bridgeError("TestClient did not acknowledge OpenForm", name)
	case answer.Error != "":
		return nil, bridgeError("TestClient OpenForm failed", answer.Error)
	}
	_, err = m.newForm(ctx, *s.TargetForm, before)
	return name, err
}

func (m *manager) executeCommand(ctx context.Context, s *step) (any, error) {
	return nil, m.call(ctx, testport.Request{Op: testport.OpLink, Text: s.Command})
}

func switchWindow(by int) func(*manager, context.Context, *step) (any, error) {
	return func(m *manager, ctx context.Context, _ *step) (any, error) {
		return nil, m.call(ctx, testport.Request{Op: testport.OpSwitch, Index: by})
	}
}

func (m *manager) homeWindow(ctx context.Context, _ *step) (any, error) {
	return nil, m.do(ctx, testport.OpShow, m.view.Forms[0].Node)
}

func (m *manager) activateWindow(ctx context.Context, _ *step) (any, error) {
	return nil, m.do(ctx, testport.OpShow, m.activeForm().Node)
}

func (m *manager) activateForm(ctx context.Context, s *step) (any, error) {
	f, err := m.form(ctx, s)
	if err != nil {
		return nil, err
	}
	return nil, m.do(ctx, testport.OpShow, f.Node)
}

func (m *manager) activateAliased(ctx context.Context, s *step) (err error) {
	if s.Form != "" {
		_, err = m.activateForm(ctx, s)
	}
	return err
}

func (m *manager) pressKey(ctx context.Context, s *step) (any, error) {
	return nil, m.askWorker(ctx, 10*time.Second, object{"action": "pressKey", "key": s.Key})
}

func (m *manager) pause(ctx context.Context, s *step) (any, error) {
	return nil, sleep(ctx, min(s.Seconds.or(time.Second), time.Minute))
}

func (m *manager) waitForm(ctx context.Context, s *step) (any, error) {
	actual := cmp.Or(s.Title, s.ObjectName)
	if s.NewForm {
		_, err := m.newForm(ctx, s.selector, m.view)
		return actual, err
	}
	f, err := m.form(ctx, s)
	if err == nil {
		m.remember(s.SaveAs, f)
	}
	return actual, err
}

func (m *manager) waitFormClosed(ctx context.Context, s *step) (any, error) {
	id, saved := m.aliases[s.Form]
	if !saved {
		return nil, bridgeError("Saved form was not found", s.Form)
	}
	return true, m.untilClosed(ctx, s, id)
}

func (m *manager) untilClosed(ctx context.Context, s *step, id int) error {
	return m.until(ctx, s.Timeout.or(defaultTimeout), bridgeError("Form was not closed", cmp.Or(s.Form, s.String())), func() bool {
		return m.formByID(id) == nil
	})
}

func (m *manager) closeForm(ctx context.Context, s *step) (any, error) {
	f, err := m.form(ctx, s)
	if err != nil {
		return nil, err
	}
	if err := m.do(ctx, testport.OpClose, f.Node); err != nil {
		return nil, err
	}
	if m.formByID(f.ID) != nil && (s.OnPrompt != "" || s.DialogButton != nil) {
		if _, err := m.answerDialog(ctx, s, s.PromptTimeout.or(3*time.Second)); err != nil && !errors.Is(err, errNoDialog) {
			return nil, err
		}
	}
	if !s.WaitClosed {
		return true, nil
	}
	return true, m.untilClosed(ctx, s, f.ID)
}

func (m *manager) handleDialog(ctx context.Context, s *step) (any, error) {
	title, err := m.answerDialog(ctx, s, s.Timeout.or(defaultTimeout))
	if s.Optional && errors.Is(err, errNoDialog) {
		return false, nil
	}
	return cmp.Or(title, "clicked"), err
}

// answerDialog presses the step's dialogButton, button or onPrompt answer, and returns the title asked for.
func (m *manager) answerDialog(ctx context.Context, s *step, timeout time.Duration) (string, error) {
	if err := m.until(ctx, timeout, errNoDialog, func() bool { return m.dialog(s.DialogTitle) != nil }); err != nil {
		return "", err
	}
	dialog, wanted := m.dialog(s.DialogTitle), *cmp.Or(s.Button, &selector{})
	if s.DialogButton != nil && json.Unmarshal(s.DialogButton, &wanted.Title) != nil {
		if err := json.Unmarshal(s.DialogButton, &wanted); err != nil {
			return "", err
		}
	}
	button := wanted.under(dialog.Node, testport.TypeButton)
	if s.DialogButton == nil && s.Button == nil {
		button = buttonTitled(dialog, promptButtons[strings.ToLower(s.OnPrompt)]...)
	}
	if button == nil {
		return "", bridgeError("UI object was not found", "the dialog has no button "+cmp.Or(wanted.Title, wanted.ObjectName, s.OnPrompt))
	}
	return wanted.Title, m.do(ctx, testport.OpPress, button)
}
