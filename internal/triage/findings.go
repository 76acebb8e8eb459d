package triage

// finding is one kind of failure, with what a tester should do about it.
type finding struct {
	class            Class
	owner            Owner
	english, russian string
}

var (
	wrongResult = finding{ApplicationBug, Report,
		"Report it to the developers. If the requirement has changed, change the check yourself.",
		"Сообщите разработчикам. Если изменилось требование, исправьте проверку вручную."}
	errorShown = finding{ApplicationBug, Report,
		"Report the message to the developers, with the picture.",
		"Передайте разработчикам текст сообщения и снимок экрана."}
	deadCommand = finding{ApplicationBug, Report,
		"Report the command that does nothing. If it is only slow, raise waits.reaction in oko.yaml.",
		"Сообщите о команде, которая ничего не делает. Если она просто медленная, увеличьте waits.reaction в oko.yaml."}
	stepRefused = finding{ApplicationBug, Report,
		"The application did not take the input. Try the step yourself, and report it if it fails too.",
		"Приложение не приняло ввод. Повторите шаг вручную и, если не получится, сообщите разработчикам."}
	targetLost = finding{TargetChanged, Heal,
		"If the element was renamed or moved, run with --heal. If it should still be there, report it.",
		"Если элемент переименовали или перенесли, запустите с --heal. Если он должен быть на месте, сообщите разработчикам."}
	checkLost = finding{TargetChanged, Replan,
		"The checked field is gone. Only a person can say which field to check now: edit the step, or report the loss.",
		"Проверяемого поля нет. Какое поле проверять теперь, решает человек: исправьте шаг или сообщите о пропаже."}
	newDialog = finding{TargetChanged, Replan,
		"A dialog that the scenario does not know is in the way. If it belongs there, add a step that answers it.",
		"Мешает диалог, которого нет в сценарии. Если так и задумано, добавьте шаг с ответом на него."}
	noForm = finding{TargetChanged, Replan,
		"The form is not there. If the way to it has changed, record the scenario again from this step.",
		"Формы нет. Если путь к ней изменился, запишите сценарий заново с этого шага."}
	unfinished = finding{TargetChanged, Replan,
		"The model found no way through. Look at its last steps, then make the task more exact or split it.",
		"Модель не нашла пути. Посмотрите её последние шаги и уточните или разделите задачу."}
	notAchieved = finding{Undecided, Replan,
		"Look at the model's steps. If they are right, report the result to the developers; if not, make the task more exact.",
		"Посмотрите шаги модели. Если они верны, сообщите о результате разработчикам, иначе уточните задачу."}
	unproved = finding{TestData, Replan,
		"Say what proves the task, with --expect or --check.",
		"Укажите, что доказывает выполнение задачи: --expect или --check."}
	unprovedReference = finding{Environment, Report,
		"The clientmcp back end reads a field's text, not its value. Run again with --testclient bridge to see whether the reference is lost.",
		"Через clientmcp читается текст поля, а не значение. Повторите запуск с --testclient bridge, чтобы узнать, потеряна ли ссылка."}
	unanswered = finding{TestData, Replan,
		"Put the answer to the model's question in the task.",
		"Добавьте в задачу ответ на вопрос модели."}
	noData = finding{TestData, Report,
		"The base has no such item or row, or has several. Restore the data, or create them in an arrange stage.",
		"В базе нет такого элемента или строки, либо их несколько. Восстановите данные или создайте их на этапе arrange."}
	noFixtures = finding{TestData, Report,
		"The scenario's data could not be prepared. Compare its server commands with the configuration.",
		"Не удалось подготовить данные сценария. Сверьте его серверные команды с конфигурацией."}
	late = finding{Timing, Report,
		"It came just after the step gave up. Give the step a longer timeout, or raise waits.reaction in oko.yaml.",
		"Ожидаемое появилось сразу после отказа шага. Увеличьте timeout шага или waits.reaction в oko.yaml."}
	outOfTime = finding{Timing, Report,
		"Look at the last screen. If the application is only slow, raise --timeout.",
		"Посмотрите последний экран. Если приложение просто медленное, увеличьте --timeout."}
	clientDied = finding{Environment, Report,
		"Read the client's log. If it happens at the same step again, report it to the developers.",
		"Прочтите журнал клиента. Если это повторится на том же шаге, сообщите разработчикам."}
	noModel = finding{Environment, Report,
		"Check the model's address, key and limits with oko doctor.",
		"Проверьте адрес, ключ и лимиты модели командой oko doctor."}
	cannotRun = finding{Environment, Report,
		"This step cannot run on this target. Change the step or the target.",
		"Этот шаг здесь выполнить нельзя. Измените шаг или цель запуска."}
	brokenMachine = finding{Environment, Report,
		"This says nothing about the application. Run oko doctor, mend what it finds, and run again.",
		"О приложении это ничего не говорит. Запустите oko doctor, устраните найденное и повторите запуск."}
)

// byType holds the reasons that their status alone would put in the wrong class.
var byType = map[string]finding{
	"UnexpectedError":    errorShown,
	"ApplicationCrash":   clientDied,
	"ApplicationHang":    clientDied,
	"ApplicationExit":    clientDied,
	"Timeout":            outOfTime,
	"ModelFailure":       noModel,
	"TaskFailed":         notAchieved,
	"CheckFailed":        notAchieved,
	"StepLimit":          unfinished,
	"TokenLimit":         unfinished,
	"Stuck":              unfinished,
	"Unverified":         unproved,
	"UnprovedReference":  unprovedReference,
	"UnsupportedStep":    cannotRun,
	"Unanswered":         unanswered,
	"ReferenceNotChosen": noData,
}
