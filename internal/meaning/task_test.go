package meaning

import "testing"

func TestAsksToStore(t *testing.T) {
	for task, want := range map[string]bool{
		"Поменяй город на Уфу и запиши карточку.":                 true,
		"Создай накладную и запиши её без товаров":                true,
		"Запиши документ, но не проводи":                          true,
		"Убедись, что итог стал 31 800,00, и перепроведи её.":     true,
		"Add an item to the group. Save it.":                      true,
		"Создай контрагента без ИНН и запиши":                     true,
		"Create an item with no price and save it":                true,
		"Проведи поиск накладной и проведи её":                    true,
		"Проведи поиск по слову Банк":                             false,
		"Запиши в поле Город Уфа":                                 false,
		"Создай накладную и закрой без записи":                    false,
		"Проверь итог. Записывать не надо.":                       false,
		"Измени цену, но не сохраняй":                             false,
		"Проверь, что есть кнопка «Записать»":                     false,
		"Попробуй провести пустую накладную":                      false,
		"Убедись, что пустую карточку нельзя записать":            false,
		"Запиши первую. Вторую записать не должно получиться.":    false,
		"Type a line, and don't save the file":                    false,
		"Check that the Save button is there":                     false,
		"Напиши «сохрани меня» в редакторе":                       false,
		"Открой сохранённый отчёт и проверь проведённый документ": false,
	} {
		if got := AsksToStore(task); got != want {
			t.Errorf("%q: %t, want %t", task, got, want)
		}
	}
}
