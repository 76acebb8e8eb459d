package review

import (
	"image"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"oko/internal/findings"
	"oko/internal/meaning"
	"oko/perception"
)

var (
	faults = phrases(meaning.ProgramFaults)
	// These tell of a failure in a message, and may also be a part of a hint or of a title.
	failures = phrases(`не удалось, не удается, операция не выполнена, операция не может быть выполнена, произошла ошибка, возникла ошибка,
		ошибка при, ошибка субд, ошибка sdbl, ошибка формата потока, ошибка соединения, ошибка доступа, синтаксическая ошибка, с ошибкой,
		деление на ноль, недостаточно прав, не найдена лицензия, лицензия не обнаружена, база не обнаружена, идентификация пользователя не выполнена,
		error occurred, error has occurred, error while, failed to, has failed, operation failed, connection failed, could not, couldn't, unable to, permission denied, license not found`)
	// After these, a failure is only supposed.
	conditions  = phrases(`если, в случае, когда, if, when, in case`)
	errorWords  = phrases(`ошибка, error`)
	panelTitles = phrases(`сообщения, messages`)

	// A script's place, as in {Документ.Заказ.МодульОбъекта(42)}: with braces that may be read as brackets.
	scriptPlace = regexp.MustCompile(`[{(\[]\pL[\pL\d_ ]*(\. ?[\pL\d_]+)+ ?\(\d+(, ?\d+)?\) ?[})\]] ?:|\{[^{}]+\(\d+(, ?\d+)?\)\}`)
	errorLabel  = regexp.MustCompile(`^\PL*(?i:ошибка|error) ?[:!] *\S`)
	sentenceEnd = regexp.MustCompile(`[.!?] +`)
	quoted      = regexp.MustCompile(`"[^"]*"|«[^»]*»|“[^”]*”`)
)

func phrases(list string) (all [][]string) {
	for phrase := range strings.SplitSeq(list, ",") {
		all = append(all, wordsOf(phrase))
	}
	return all
}

// place returns the index of the first word at which a text holds one of the phrases, or -1.
// It forgives a misread letter in every twelve.
func place(list [][]string, text string) int {
	words := wordsOf(text)
	for i := range words {
		for _, phrase := range list {
			whole := strings.Join(phrase, "")
			if end := i + len(phrase); end <= len(words) && levenshtein.ComputeDistance(strings.Join(words[i:end], ""), whole) <= letters(whole)/12 {
				return i
			}
		}
	}
	return -1
}

// states reports whether a text holds one of the phrases as a fact: not in quotes, nor after an "if".
func states(list [][]string, text string) bool {
	return slices.ContainsFunc(sentenceEnd.Split(quoted.ReplaceAllString(text, ""), -1), func(sentence string) bool {
		at, condition := place(list, sentence), place(conditions, sentence)
		return at >= 0 && (condition < 0 || condition > at)
	})
}

func isFault(text string) bool { return scriptPlace.MatchString(text) || states(faults, text) }

func (s *screen) checkErrors() {
	dialog, found := s.dialog()
	if found {
		s.checkDialog(dialog)
	}
	panel := image.Rectangle{}
	for _, line := range s.paragraphs() {
		if len(wordsOf(line.Text)) == 1 && place(panelTitles, line.Text) == 0 && strings.HasSuffix(line.Text, ":") {
			panel = image.Rect(line.Box.Min.X-s.height, line.Box.Max.Y, s.frame.Rect.Max.X, s.frame.Rect.Max.Y)
		}
		if severity := s.weigh(line, line.Box.In(panel), found && line.Box.In(dialog.Box)); severity != "" {
			s.add(ErrorMessage, severity, line.Box, quoted.ReplaceAllString(line.Text, ""), s.Sprintf("An error message: %s", quote(line.Text)))
		}
	}
}

// weigh says how surely a paragraph is an error message. It is empty for one that is not.
func (s *screen) weigh(line perception.Line, inPanel, inDialog bool) findings.Severity {
	_, inControl := s.within(line.Box, perception.Button, perception.Tab, perception.Checkbox)
	fault := isFault(line.Text)
	switch {
	case inPanel && !inControl && (fault || states(failures, line.Text) || place(errorWords, line.Text) == 0):
		return findings.Error
	case inControl && !scriptPlace.MatchString(line.Text), s.isHeading(line):
		return ""
	case fault && (inDialog || !s.isData(line.Box)):
		return findings.Error
	case fault: // a log may rightly list it
		return findings.Warning
	case !s.isData(line.Box) && len(wordsOf(line.Text)) >= 3 && (place(failures, line.Text) == 0 || errorLabel.MatchString(line.Text)):
		return findings.Warning
	}
	return ""
}

// isHeading is true for a form's title: large text at the top, over fields or a table.
func (s *screen) isHeading(line perception.Line) bool {
	return !scriptPlace.MatchString(line.Text) && 4*line.Box.Dy() >= 5*s.height && line.Box.Dy() < 2*s.height &&
		line.Box.Min.Y < s.frame.Rect.Min.Y+s.frame.Rect.Dy()/5 &&
		slices.ContainsFunc(s.scene.Elements, func(e perception.Element) bool { return e.Role == perception.Field || e.Role == perception.Cell })
}

// paragraphs joins the lines that stand close under each other, so that a phrase may wrap.
func (s *screen) paragraphs() (joined []perception.Line) {
	for _, line := range s.lines {
		i := slices.IndexFunc(joined, func(above perception.Line) bool {
			gap, indent := line.Box.Min.Y-above.Box.Max.Y, line.Box.Min.X-above.Box.Min.X
			return gap >= -2 && 3*gap <= 2*s.height && max(indent, -indent) <= s.height/3
		})
		if i < 0 {
			joined = append(joined, line)
		} else {
			joined[i] = perception.Line{Text: joined[i].Text + " " + line.Text, Box: joined[i].Box.Union(line.Box)}
		}
	}
	return joined
}

// dialog returns the dialog in front. A picture that holds nothing but a message and its answers is one too.
func (s *screen) dialog() (meaning.Dialog, bool) {
	d, found := meaning.Front(s.scene)
	if !found {
		var whole perception.Dialog
		for _, e := range s.scene.Elements {
			whole.Box = whole.Box.Union(e.Box.Inset(-s.height / 2).Intersect(s.frame.Rect))
		}
		d, _ = meaning.Front(perception.Scene{Elements: s.scene.Elements, Dialogs: []perception.Dialog{whole}})
	}
	if d.Text == "" && d.Message {
		d.Text = s.textIn(d)
	}
	const mostButtons, mostLines = 4, 20
	answered := slices.ContainsFunc(s.lines, func(l perception.Line) bool { return meaning.Agrees(l.Text) || meaning.Declines(l.Text) })
	return d, found || d.Message && len(d.Buttons) <= mostButtons && len(s.lines) <= mostLines && (answered || isFault(d.Text) && len(d.Buttons) > 0)
}

// textIn is the message of a dialog in which perception found no paragraph.
func (s *screen) textIn(d meaning.Dialog) string {
	var parts []string
	for _, line := range s.lines {
		if line.Box.In(d.Box) && line.Text != d.Title && letters(line.Text) > 1 && !slices.ContainsFunc(d.Buttons, func(b perception.Element) bool { return line.Box.In(b.Box) }) {
			parts = append(parts, line.Text)
		}
	}
	return strings.Join(parts, " ")
}

func (s *screen) checkDialog(d meaning.Dialog) {
	all := d.Title + ". " + d.Text
	titled := len(wordsOf(d.Title)) == 1 && place(errorWords, d.Title) == 0
	severity := findings.Error
	switch {
	case isFault(d.Text) || d.Message && isFault(all):
	case !d.Message:
		return
	case titled || s.hasErrorIcon(d.Box):
	case !states(failures, d.Text) && (len(d.Buttons) > 1 || !states(failures, d.Title)) && place(errorWords, d.Text) != 0:
		return
	case strings.HasSuffix(d.Text, "?") || len(d.Buttons) > 1 && place(failures, d.Text) != 0 && place(errorWords, d.Text) != 0:
		severity = findings.Warning
	}
	s.add(ErrorDialog, severity, d.Box, quoted.ReplaceAllString(d.Words(), ""), s.Sprintf("An error dialog: %s", quote(d.Words())))
}

// hasErrorIcon looks for a red disc or ring, larger than a letter and than a window's close button.
func (s *screen) hasErrorIcon(dialog image.Rectangle) bool {
	dialog.Max.X -= dialog.Dx() / 3
	if len(s.scene.Dialogs) == 0 { // the box is then that of the text and the buttons
		dialog = image.Rect(dialog.Min.X-8*s.height, dialog.Min.Y-2*s.height, dialog.Max.X, dialog.Max.Y).Intersect(s.frame.Rect)
	}
	red := ink{box: dialog}
	for x := dialog.Min.X; x < dialog.Max.X; x++ {
		column := make([]float64, dialog.Dy())
		for y := range column {
			if c := s.frame.RGBAAt(x, dialog.Min.Y+y); int(c.R)-int(max(c.G, c.B)) > 70 && int(c.G)-int(c.B) < 30 {
				column[y] = 1
			}
		}
		red.columns = append(red.columns, column)
	}
	return slices.ContainsFunc(red.blobs(solid), func(b blob) bool {
		size, middle := b.box.Size(), centre(b.box)
		corner, side := b.box.Min.Add(size.Div(12)), red.at(b.box.Min.X, middle.Y)+red.at(b.box.Max.X-1, middle.Y)+red.at(middle.X, b.box.Min.Y)
		return size.X >= s.height*7/4 && size.X <= 7*s.height && max(size.X-size.Y, size.Y-size.X) <= size.X/8 && red.at(corner.X, corner.Y) == 0 && side == 3
	})
}
