package onec

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestRecogniseStartup(t *testing.T) {
	for screen, want := range map[string]string{
		"1С:Предприятие|Не обнаружено свободной лицензии!|Повторить|Завершить": "no-licence",
		"© He oбнapyжeнo|свободнои лицензин":                                   "no-licence",
		"Ненайдена лицен-|зия. Не обнаружен ключ":                              "no-licence",
		"Тhеrе аre no free Iicenses!":                                          "no-licence",
		"25.12.2026 10:00 error: license not found":                            "no-licence",

		"Пользователь|Пароль|Идентификация пользователя|не выполнена|Войти": "wrong-password",
		"Invalid username or password": "wrong-password",
		"1C:Предприятие|Пользователь: Админ|Пapoль:|Войти Отмена": "login-required",
		"User|Password|Log in": "login-required",
		"Информационная 6аза не обнаружена!|Создать новую?|Да|Нет":   "no-such-base",
		"Различаются версии клиента и сервера (8.3.24.1 - 8.3.25.2)": "version-mismatch",
		"Главное|Еще ▾|Предупреждение безопасности|Да|Нет":           "security-warning",

		"": "",
		"Пользователь|Пароль|ОК|Отмена":                                    "",
		"Главное|Подключение к сервису|Пользователь|Пароль|Войти":          "",
		"Записать и закрыть|Пользователь|Пароль|Войти":                     "",
		"Лицензии|Свободные лицензии: 3|Найдена лицензия|License found":    "",
		"Состояние|Найдена лицензия|Обнаружено свободной лицензии":         "",
		"Лицензии|Создать Еще v|Касса 2|Не найдена лицензия":               "",
		"Журнал регистрации|Еще|Идентификация пользователя не выполнена":   "",
		"Идентификация пользователя выполнена|Информационная база найдена": "",
		"Действие, если не найдена лицензия|Предупреждения безопасности":   "",
	} {
		got, ok := RecogniseStartup(strings.Split(screen, "|"))
		if got.Name != want || ok != (want != "") || ok && (got.Text == "" || got.Hint == "") {
			t.Errorf("%q: got %+v, want %q", screen, got, want)
		}
	}
	got, _ := RecogniseStartup([]string{"Заголовок", "Не обнаружено", " свободной лицензии!", "ОК"})
	wantEqual(t, got.Text, "Не обнаружено свободной лицензии!")
}

func TestReadLog(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out.log")
	wantEqual(t, ReadLog(path)+ReadLog(filepath.Dir(path)), "")
	for way, save := range waysToSave {
		for _, text := range []string{"", "я", "Ошибка\nНе найдена лицензия"} {
			wantEqual(t, ReadLog(write(t, path, save(text))), text)
		}
		const line = "Строка журнала\n"
		got := ReadLog(write(t, path, save(strings.Repeat(line, 20_000)+"Конец\n")))
		if strings.ReplaceAll(got, line, "") != "…\nКонец" || len(got) > 2*maxLogTail || len(got) < maxLogTail/2 {
			t.Errorf("%s: a tail of %d bytes that starts %.40q", way, len(got), got)
		}
	}
	wantEqual(t, ReadLog(write(t, path, "cut \xd0")), "cut \uFFFD")
}
