package workbench

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"oko/internal/jobs"
	"oko/internal/journal"
	"oko/internal/lang"
)

// phrases puts the commonest sentences of a run into Russian. A sentence is translated whole or not at all, so that
// a "not" is never lost. In the English, Q is a quoted text, P a point, N a number and T any text.
var phrases = compile(
	"click Q", "нажать $1",
	"click P", "щелчок в точке $1",
	"double-click Q", "двойной щелчок по $1",
	"double-click P", "двойной щелчок в точке $1",
	"right-click Q", "правая кнопка мыши на $1",
	"right-click P", "правая кнопка мыши в точке $1",
	"drag from P to P", "перетащить из $1 в $2",
	"scroll down", "прокрутить вниз",
	"scroll up", "прокрутить вверх",
	"type Q", "набрать $1",
	"type Q and press Enter", "набрать $1 и нажать Enter",
	"press Q in the dialog Q", "нажать $1 в диалоге $2",
	"press Q in the dialog Q if it comes", "нажать $1 в диалоге $2, если он появится",
	`press (\S+)`, "нажать клавишу $1",
	"wait N s", "подождать $1 с",
	"zoom in from P to P", "увеличить область от $1 до $2",
	`open (e1cib/\S+)`, "открыть $1",
	"wait for the form Q", "дождаться формы $1",
	"close the form", "закрыть форму",
	"close the form and answer discard", "закрыть форму без сохранения",
	"close the form and answer save", "закрыть форму с сохранением",
	"close the form Q", "закрыть форму $1",
	"enter Q in Q", "ввести $1 в поле $2",
	"select Q in Q", "выбрать $1 в поле $2",
	"tick Q", "установить флажок $1",
	"untick Q", "снять флажок $1",
	"check that the screen shows Q", "на экране есть $1",
	"check that the screen does not show Q", "на экране нет $1",
	"check that Q is Q", "значение поля $1 равно $2",
	"check that Q contains Q", "поле $1 содержит $2",
	"check that Q is not empty", "поле $1 заполнено",
	`check that the table has the row (\(.*\))`, "в таблице есть строка $1",
	`check that the table has no row (\(.*\))`, "в таблице нет строки $1",
	"connect to TestClient", "подключиться к TestClient",
	"done", "модель закончила",
	"done Q", "модель закончила: $1",
	"give up", "модель отказалась от задачи",
	"ask Q", "вопрос модели: $1",

	"(«[^«»]*») may write to the base", "$1 может записать данные в базу",
	"(«[^«»]*») may delete data", "$1 может удалить данные",
	"(«[^«»]*») may write to the base, and the user has refused it", "$1 может записать данные в базу; вы это запретили",
	"(«[^«»]*») may delete data, and the user has refused it", "$1 может удалить данные; вы это запретили",
	`the key (\S+) may write to the base`, "клавиша $1 может записать данные в базу",
	`the key (\S+) may delete data`, "клавиша $1 может удалить данные",

	"asking the model", "модель думает",
	"starting T on a hidden desktop", "запуск на скрытом рабочем столе: $1",
	"asking the bridge for its capabilities", "подключение к мосту",
	"waiting for TestClient", "ожидание TestClient",
	"closing 1C", "закрытие 1С",
	"replaying the recording, with no model", "проверочное воспроизведение записи, без модели",
	"a person took the desktop over; that input is not among the steps", "управление брал человек; его действий нет среди шагов",
	"running the reset command", "сброс базы",
	"healing step N: asking the model for its target", "исправление шага $1: модель ищет элемент",
)

type phrase struct {
	english *regexp.Regexp
	russian string
}

// compile puts the work off until it is needed, since every command would pay for it at its start.
func compile(pairs ...string) func() []phrase {
	return sync.OnceValue(func() []phrase { return phrasesOf(pairs) })
}

func phrasesOf(pairs []string) []phrase {
	slots := map[string]string{"Q": `("(?:[^"\\]|\\.)*")`, "P": `(\(\d+, \d+\))`, "N": `([\d.]+)`, "T": `(.+)`}
	var compiled []phrase
	for i := 0; i < len(pairs); i += 2 {
		words := strings.Split(pairs[i], " ")
		for n, word := range words {
			if slot, ok := slots[word]; ok {
				words[n] = slot
			}
		}
		compiled = append(compiled, phrase{regexp.MustCompile("^" + strings.Join(words, " ") + "$"), pairs[i+1]})
	}
	return compiled
}

var (
	stepNumber = regexp.MustCompile(`^(?:step|шаг) \d+: `)
	slotNumber = regexp.MustCompile(`\$\d`)
)

// russian returns a sentence that it does not know as it is.
func russian(sentence string) string {
	for _, p := range phrases() {
		if parts := p.english.FindStringSubmatch(sentence); parts != nil {
			return slotNumber.ReplaceAllStringFunc(p.russian, func(slot string) string {
				part := parts[slot[1]-'0']
				if text, err := strconv.Unquote(part); err == nil {
					return "«" + text + "»"
				}
				return part
			})
		}
	}
	return sentence
}

// in words the news for the page, which numbers the steps itself. What the queue holds is left as it is.
func (n news) in(language lang.Language) news {
	say := func(sentence string) string { return sentence }
	if language == lang.Russian {
		say = russian
	}
	worded := news{Job: n.Job, Events: []jobs.Event{}}
	if q := n.Job.Question; q != nil && q.Permission {
		worded.Job.Question = &jobs.Question{ID: q.ID, Text: say(q.Text), Permission: true}
	}
	for _, e := range n.Events {
		// A thought and a task are not Oko's sentences.
		if e.Stage != journal.Starting && (e.Stage != journal.Thinking || e.CurrentStep > 0) {
			e.Message = say(stepNumber.ReplaceAllString(e.Message, ""))
		}
		if e.Record != nil {
			record := *e.Record
			record.Description, record.Error = say(record.Description), say(record.Error)
			e.Record = &record
		}
		worded.Events = append(worded.Events, e)
	}
	return worded
}
