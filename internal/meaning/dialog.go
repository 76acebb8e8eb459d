package meaning

import (
	"regexp"
	"slices"
	"strings"

	"oko/perception"
)

var (
	// The platform's own words for a fault, as against the application's objections.
	faults = phrases(ProgramFaults + `, непредвиденная ошибка, ошибка при вызове, ошибка инициализации, ошибка при выполнении,
		не удалось, операция не выполнена, конфликт блокировок, сеанс работы завершен, сеанс отсутствует,
		отчет об ошибке, unexpected error, an error occurred, failed to`)
	// Beginnings of the words in which an application objects to something.
	objections = wordsOf(`ошиб нельзя невозмож недостат недоступ некоррект неверн неправил запрещ заблок блокиров превыш отказ отклон
		отсутств сбой исключ нарушен конфликт вниман предупрежд просроч истек устарел заполнит укажит выберит обязат должен должн
		error fail cannot invalid incorrect denied unable warning exceed insufficient missing wrong required must locked expired`)
	// A script error begins with its module and line. «Деление на» alone is a part of other words.
	scriptError = regexp.MustCompile(`\(\d+(,\d+)?\)\}|(^|\s)[Дд]еление на (0|ноль|нуль)`)
	negations   = wordsOf(`не нет ни not no t`)
)

// Dialog is a dialog with its controls.
type Dialog struct {
	perception.Dialog
	// Buttons are those with a caption.
	Buttons []perception.Element
	// Message is set for a dialog that only tells or asks: it has nothing to fill in or to choose.
	Message bool
	// Alone is set when nothing is behind it: the program consists of this dialog.
	Alone bool
}

// Front returns the dialog in front, if there is one.
func Front(scene perception.Scene) (Dialog, bool) {
	if len(scene.Dialogs) == 0 {
		return Dialog{}, false
	}
	d := Dialog{Dialog: scene.Dialogs[len(scene.Dialogs)-1], Message: true, Alone: true}
	for _, e := range scene.Elements {
		switch {
		case e.Covered || !e.Point.In(d.Box):
			d.Alone = false
		case e.Role == perception.Field || e.Role == perception.Cell:
			d.Message = false
		case e.Role == perception.Button && e.Caption != "":
			d.Buttons = append(d.Buttons, e)
		}
	}
	return d, true
}

// Words are the dialog's message, or else its title.
func (d Dialog) Words() string {
	if d.Text != "" {
		return d.Text
	}
	return d.Title
}

// Asks returns what agreeing to the dialog may do.
func (d Dialog) Asks() Risk {
	if !d.Message || len(d.Buttons) == 1 && !strings.Contains(d.Text, "?") {
		return Harmless
	}
	return max(Writes, Of(d.Title+" "+d.Text))
}

// IsFault reports whether the dialog tells of an error in the program, or of an operation that failed.
func (d Dialog) IsFault() bool {
	return holdsOneOf(faults, d.Title+" "+d.Text) || scriptError.MatchString(d.Text)
}

// Objects reports whether the dialog could be an error, a refusal or a warning.
func (d Dialog) Objects() bool {
	return d.IsFault() || slices.ContainsFunc(wordsOf(d.Title+" "+d.Text), func(word string) bool {
		return slices.Contains(negations, word) || slices.ContainsFunc(objections, func(stem string) bool { return strings.HasPrefix(word, stem) })
	})
}

// IsNotice reports whether the dialog only informs: its text is legible, it asks nothing, objects to nothing
// and has one button, which closes it.
func (d Dialog) IsNotice() bool {
	return d.Message && len(wordsOf(d.Text)) > 1 && !strings.Contains(d.Text, "?") && !d.Objects() &&
		len(d.Buttons) == 1 && (Agrees(d.Buttons[0].Caption) || Declines(d.Buttons[0].Caption))
}
