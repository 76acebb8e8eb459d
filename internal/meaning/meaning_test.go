package meaning

import (
	"strings"
	"testing"

	"oko/perception"
)

func TestCaptions(t *testing.T) {
	for want, captions := range map[Risk]string{
		Harmless: "Создать|Проверить|Проведен|Запасы|Записи|Отмена|Не сохранять|Don't Save|Postal code|Закрыть|Сформировать|Продажи|",
		Writes:   "Записать|ЗАПИСАТЬ И ЗАКРЫТЬ|3aпиcaть|Провссти|Провестиизакрыть|Отмена проведения|Save and close|Post|Переместить в группу",
		Deletes:  "Удалить|Пометить на удаление / Снять пометку|Удаление помеченных объектов|Mark for deletion|Удалнть",
	} {
		for caption := range strings.SplitSeq(captions, "|") {
			if got := Of(caption); got != want {
				t.Errorf("%q has the risk %d, want %d", caption, got, want)
			}
		}
	}
	if OfName("ФормаПровестиИЗакрыть") != Writes || OfName("ФормаУстановитьПометкуУдаления") != Deletes || !Agrees("ОК") || !Agrees("OK") {
		t.Error("a name, or one of the two OKs, is misjudged")
	}
}

func message(text string, buttons ...string) Dialog {
	d := Dialog{Dialog: perception.Dialog{Title: "1С:Предприятие", Text: text}, Message: true}
	for _, caption := range buttons {
		d.Buttons = append(d.Buttons, perception.Element{Caption: caption})
	}
	return d
}

func TestOnlyAPlainNoticeIsOne(t *testing.T) {
	if !message("Сегодня вышел новый выпуск рассылки.", "OK").IsNotice() {
		t.Error("a notice is not one")
	}
	for _, d := range []Dialog{
		message("Поле «Склад» не заполнено", "OK"), message("Недостаточно товара на складе", "OK"), message("Превышен лимит кредита", "OK"),
		message("Укажите договор с поставщиком", "OK"), message("Установить обновление сейчас?", "OK"), message("Вышла новая версия", "Обновить"),
		message("Вышла новая версия", "OK", "Отмена"), message("", "OK"), message("The file can't be opened", "Close"),
	} {
		if d.IsNotice() {
			t.Errorf("%q with %d buttons is taken for a notice", d.Text, len(d.Buttons))
		}
	}
}

func TestQuestionsAndFaults(t *testing.T) {
	if message("Продолжить?", "Да", "Нет").Asks() != Writes || message("Пометить «Стол» на удаление?", "Да", "Нет").Asks() != Deletes ||
		message("Не удалось записать", "OK").Asks() != Harmless {
		t.Error("a question is misjudged")
	}
	if !message("{Форма(12)}: Поле объекта не обнаружено (Адрес)", "OK").IsFault() || message("Исправление ошибок учета", "OK").IsFault() ||
		!message("{Модуль(7)}: Деление на 0", "OK").IsFault() || message("Распределение на склады", "OK").IsFault() {
		t.Error("a fault is misjudged")
	}
}
