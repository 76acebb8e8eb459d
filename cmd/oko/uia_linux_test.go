package main

import "testing"

func TestUIAutomationStepsAreServedBySight(t *testing.T) {
	h := newHome(t)
	h.write("s.ui.json", `{"startupSettleSeconds": 0,
		"uiaBeforeSteps": [
			{"action": "invoke", "name": "Закупки"}, {"action": "click", "name": "Приходные нак*"},
			{"action": "invoke", "name": "Создать", "controlType": "Button"},
			{"action": "setValue", "name": "Накладная*", "controlType": "Edit", "value": "А-17"}, {"action": "pressKeyWindow", "key": "TAB"}],
		"steps": [
			{"action": "assertField", "field": {"title": "Накладная №"}, "expected": "А-17"},
			{"action": "click", "button": {"title": "Добавить"}, "clickMode": "uia"}],
		"uiaSteps": [{"action": "wait", "name": "1", "controlType": "DataItem", "timeout": 5}, {"action": "wait", "name": "Нет такого", "timeout": 0.5}]}`)
	h.start("run", "s.ui.json", "--practice").ends(1, "passed: UI Automation: wait 1", `step 2, UI Automation: wait Нет такого: the screen shows 0`)

	h.write("s.ui.json", `{"steps": [{"action": "assertConnected"}], "uiaSteps": [{"action": "invoke", "controlType": "Slider"}]}`)
	code, _, stderr := runInProcess(t, "", "run", h.dir+"/s.ui.json", "--practice")
	if h.contains(stderr, `"Slider" cannot be told by sight`); code != 2 {
		t.Errorf("exit %d", code)
	}
}
