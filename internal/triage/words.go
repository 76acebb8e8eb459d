package triage

import (
	"cmp"
	"encoding/json"
	"errors"

	"oko/executor"
	"oko/internal/lang"
	"oko/internal/replay"
	"oko/internal/verdict"
	"oko/scenarios"
	"oko/testclient"
)

// words tells a tester what was expected and what was seen.
type words struct{ lang.Language }

func (w words) pick(english, russian string) string {
	if w.Language == lang.Russian {
		return russian
	}
	return english
}

func (w words) title(class Class) string {
	switch class {
	case ApplicationBug:
		return w.pick("Application bug", "Ошибка приложения")
	case TargetChanged:
		return w.pick("Target changed", "Изменился интерфейс")
	case Timing:
		return w.pick("Timing", "Не хватило времени")
	case Undecided:
		return w.pick("The application or the model", "Приложение или модель")
	case TestData:
		return w.pick("Test data", "Тестовые данные")
	}
	return w.pick("Environment", "Окружение")
}

// goal is what was expected of a run that no one step has failed.
func (w words) goal(reason *verdict.Error) string {
	switch found := ofReason(reason); found {
	case errorShown:
		return w.pick("no error is shown", "сообщений об ошибке нет")
	case clientDied:
		return w.pick("the application keeps running and answers", "приложение работает и отвечает")
	case outOfTime:
		return w.pick("the run ends within its time limit", "запуск укладывается в отведённое время")
	case noModel:
		return w.pick("the model answers", "модель отвечает")
	case brokenMachine:
		return w.pick("the desktop, the application and the bridge work", "рабочий стол, приложение и мост работают")
	}
	return w.pick("the work is done and its checks hold", "работа выполнена, проверки проходят")
}

// targetOf names what a step acts on, or is empty.
func targetOf(step scenarios.Step) string {
	s := cmp.Or(step.Button, step.DialogButton, step.Field, step.Element, step.Table, &scenarios.Selector{})
	return cmp.Or(s.Title, s.ObjectName, s.Column)
}

func (w words) expected(step scenarios.Step) string {
	target := targetOf(step)
	switch {
	case step.Action == scenarios.AssertText && step.Exists != nil && !*step.Exists:
		return w.Sprintf("the screen does not show «%s»", "на экране нет текста «%s»", step.Text)
	case step.Action == scenarios.AssertText:
		return w.Sprintf("the screen shows «%s»", "на экране есть текст «%s»", step.Text)
	case target == "":
	case step.Action == scenarios.AssertField && step.Expected != nil:
		return w.Sprintf("«%s» is «%s»", "в поле «%s» значение «%s»", target, *step.Expected)
	case step.Action == scenarios.AssertField && step.Contains != "":
		return w.Sprintf("«%s» contains «%s»", "поле «%s» содержит «%s»", target, step.Contains)
	case step.Action == scenarios.AssertField:
		return w.Sprintf("«%s» is filled in", "поле «%s» заполнено", target)
	case step.Field != nil && step.Value != nil:
		return w.Sprintf("«%s» takes the value «%s»", "поле «%s» принимает значение «%s»", target, *step.Value)
	case !step.Action.IsCheck() && cmp.Or(step.Button, step.DialogButton, step.Element) != nil:
		return w.Sprintf("«%s» is there to press", "есть элемент «%s», и его можно нажать", target)
	}
	return w.Sprintf("this step succeeds: %s", "выполняется шаг: %s", step)
}

func (w words) seen(f *replay.Failure) string {
	e, found := f.Evidence, ofFailure(f)
	failed, ok := errors.AsType[*executor.FailedError](e.Failure)
	var value string
	switch {
	case !ok:
		return e.Failure.Error()
	case f.Dialog != nil && (found == errorShown || found == newDialog):
		return w.Sprintf("the message «%s»", "сообщение «%s»", f.Dialog.Words())
	case found == deadCommand:
		return w.Sprintf("«%s» changed nothing on the screen", "после «%s» на экране ничего не изменилось", cmp.Or(targetOf(*f.Ignored), f.Ignored.Key))
	case found == late:
		return w.pick("it came too late", "появилось слишком поздно")
	case failed.Lacks == testclient.LacksElement && found != noData && (found != wrongResult || e.Step.Action.IsCheck()) && targetOf(e.Step) != "":
		return w.Sprintf("there is no «%s», or there are several", "элемента «%s» нет, либо их несколько", targetOf(e.Step))
	case e.Step.Action == scenarios.AssertText && e.Seen != "":
		return w.Sprintf("the nearest text is «%s»", "ближайший текст: «%s»", e.Seen)
	case e.Step.Action == scenarios.AssertText:
		return w.pick("there is no such text", "такого текста нет")
	case e.Step.Action == scenarios.AssertField && json.Unmarshal(e.Actual, &value) == nil && value != "":
		return w.Sprintf("the value is «%s» (%s)", "значение «%s» (%s)", value, failed.Reason)
	case e.Step.Action == scenarios.AssertField && e.Seen != "":
		return w.Sprintf("the screen shows «%s» (%s)", "на экране «%s» (%s)", e.Seen, failed.Reason)
	}
	return failed.Reason
}
