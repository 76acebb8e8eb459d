package agent

import (
	"context"
	"image"
	"slices"
	"strings"

	"oko/executor"
	"oko/perception"
	"oko/scenarios"
)

var (
	caretKeys = []string{"up", "down", "left", "right", "home", "end", "pageup", "pagedown"}
	// Chords that move between controls and windows, close them, or only read.
	navigationChords = []string{
		"tab", "shift+tab", "ctrl+tab", "ctrl+shift+tab", "alt+tab",
		"esc", "alt+f4", "ctrl+f4", "ctrl+w", "ctrl+q", "ctrl+a", "ctrl+c", "ctrl+f",
	}
	closingCaptions = []string{"Закрыть", "Close", "Нет", "No", "Не сохранять", "Don't Save", "Отмена", "Cancel"}
	savePrompts     = []string{"Сохранить изменения", "save the changes", "save changes"}
)

func movesCaret(chord string) bool {
	return slices.Contains(caretKeys, strings.NewReplacer("ctrl+", "", "shift+", "").Replace(chord))
}

// isEdit reports whether input may have changed data, which outdates the checks before it. Whatever is
// not known to navigate or to close is an edit.
func (a *agent) isEdit(ctx context.Context, e executor.Evidence, caption string) (bool, error) {
	switch step := e.Step; step.Action {
	case scenarios.Move, scenarios.Scroll, scenarios.RightClick, scenarios.SelectTableRow, scenarios.CloseForm:
		return false, nil
	case scenarios.OpenNavigationLink:
		return strings.Contains(strings.ToLower(step.Link), "e1cib/command/"), nil
	case scenarios.PressKey:
		return !movesCaret(step.Key) && !slices.Contains(navigationChords, step.Key), nil
	case scenarios.Click:
		if slices.ContainsFunc(closingCaptions, func(closing string) bool { return perception.SameText(closing, caption) }) {
			// In a list of choices «Нет» is a value. Only a dialog's or a form's button takes a window away.
			return !executor.Covered(e.Before, e.After), nil
		}
		if at := e.Point(); at != nil && a.proof.holds() {
			scene, err := a.Reader.Scan(ctx, e.Before)
			if clicked, found := scene.At(image.Pt(at.X, at.Y)); err != nil || found && clicked.Role == perception.Tab {
				return false, err
			}
		}
		closing, err := a.raisedSavePrompt(ctx, e)
		return !closing, err
	}
	return true, nil
}

// raisedSavePrompt recognises a click on a form's cross by the question that it brings up.
func (a *agent) raisedSavePrompt(ctx context.Context, e executor.Evidence) (bool, error) {
	if !a.proof.holds() || !executor.Covered(e.Before, e.After) {
		return false, nil
	}
	for _, question := range savePrompts {
		after, err := a.Reader.Find(ctx, e.After, question)
		if err != nil {
			return false, err
		}
		if after.Found {
			before, err := a.Reader.Find(ctx, e.Before, question)
			return !before.Found, err
		}
	}
	return false, nil
}

// leavesRow reports whether a step makes another row of a table the current one.
func leavesRow(step scenarios.Step, caption string) bool {
	return step.Action == scenarios.SelectTableRow || step.Key == "insert" || step.Key == "up" || step.Key == "down" ||
		slices.ContainsFunc([]string{"Добавить", "Скопировать", "Add"}, func(adding string) bool { return perception.SameText(adding, caption) })
}
