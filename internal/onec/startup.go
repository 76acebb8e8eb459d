package onec

import (
	"slices"

	"oko/internal/lang"
)

// StartupProblem is a known reason why a client does not reach its main window.
type StartupProblem struct {
	// Name is no-licence, wrong-password, login-required, no-such-base, version-mismatch or security-warning.
	Name string
	// Text is what was read, not masked, and Hint is what to do about it.
	Text, Hint string
}

const (
	loginRequired = "login-required"
	loginHint     = `set "user" and "password" for the base`
	// A login window has little else in it, whereas the main window has menus and sections.
	maxLoginWords = 30
)

var startupMessages = []struct {
	name    string
	hint    lang.Message
	phrases []string
	// overForms says that the dialog may open over a working main window.
	overForms bool
}{
	{
		name: "no-licence",
		hint: lang.Deferf("free a licence or install one; the client, the test manager and the bridge may each need their own"),
		phrases: []string{
			"Не обнаружено свободной лицензии", "Не найдена лицензия", "Не обнаружена лицензия для использования программы",
			"Не обнаружен ключ защиты программы", "There are no free licenses", "License not found",
		},
	},
	{
		name: "wrong-password",
		hint: lang.Deferf(`check the base's "user" and "password"`),
		phrases: []string{
			"Идентификация пользователя не выполнена", "Неправильное имя пользователя или пароль", "Неверное имя пользователя или пароль",
			"Неправильное имя или пароль пользователя", "User identification failed", "User authentication failed", "Invalid user name or password",
		},
	},
	{
		name:    loginRequired,
		hint:    lang.Deferf(loginHint),
		phrases: []string{"Пользователь ИБ не идентифицирован", "Infobase user is not authenticated"},
	},
	{
		name: "no-such-base",
		hint: lang.Deferf("check the base's address, and that this account can reach it"),
		phrases: []string{
			"Информационная база не обнаружена", "Информационная база не найдена", "Отсутствует файл базы данных",
			"Файл базы данных не обнаружен", "Infobase not found", "Infobase is not found", "Database file is missing",
		},
	},
	{
		name: "version-mismatch",
		hint: lang.Deferf(`set the base's "platform" to the server's exact version`),
		phrases: []string{
			"Несоответствие версий клиента и сервера", "Различаются версии клиента и сервера",
			"Client and server version mismatch", "Client and server versions do not match", "Client and server versions differ",
		},
	},
	{
		name:      "security-warning",
		hint:      lang.Deferf("in the test base, turn off unsafe action protection for this user and for the bridge's extension"),
		phrases:   []string{"Предупреждение безопасности", "Security warning"},
		overForms: true,
	},
}

var (
	// formButtons show a working form, in which a message's words are only data, as in an event log.
	formButtons = []string{"Еще", "Записать", "Записать и закрыть", "More actions", "Save and close"}
	mainWindow  = []string{"Главное", "Начальная страница", "Home page", "Quick menu"}
	// lookalikes are captions of settings that are within a misread letter of a message.
	lookalikes = []string{"Предупреждения безопасности", "Security warnings"}

	loginUser     = []string{"Пользователь", "User", "User name"}
	loginPassword = []string{"Пароль", "Password"}
	loginProof    = []string{"Войти", "Доступ к информационной базе", "Log in", "Sign in", "Infobase access"}
)

// RecogniseStartup looks for a known start-up message in lines read from the screen or from an /Out log.
func RecogniseStartup(lines []string) (StartupProblem, bool) {
	text := newReading(lines)
	working := slices.ContainsFunc(formButtons, text.endsALine)
	for _, message := range startupMessages {
		if working && !message.overForms {
			continue
		}
		if found, ok := text.find(message.phrases); ok {
			return StartupProblem{message.name, found, message.hint.In(lang.Current())}, true
		}
	}
	if _, inMainWindow := text.find(mainWindow); working || inMainWindow || len(text.words) > maxLoginWords {
		return StartupProblem{}, false
	}
	for _, captions := range [][]string{loginUser, loginPassword, loginProof} {
		if _, ok := text.find(captions); !ok {
			return StartupProblem{}, false
		}
	}
	return StartupProblem{loginRequired, text.quote(0, len(lines)-1), lang.Text(loginHint)}, true
}
