package main

import (
	"fmt"
	"image"
	"regexp"
	"strconv"
	"strings"
	"testing"

	mt "oko/internal/model/modeltest"
)

func TestMousepadSavesWhatWasTyped(t *testing.T) {
	h := newHome(t)
	// The dialog may take its time, and a model would look before typing.
	opened := false
	h.script(say("CLICK(640, 420)", `TYPE("Привет, мир")`), say("KEY_PRESS(ctrl+s)"), mt.Think(func(r mt.Request) string {
		switch {
		case h.read("привет.txt") != "":
			return "Action: DONE()"
		case !opened && strings.Contains(r.Last, "Save"):
			opened = true
			return "Action: KEY_PRESS(ctrl+a)\nAction: TYPE(\"" + h.dir + "/привет.txt\\n\")"
		}
		return "Action: WAIT()"
	}))
	summary := h.start("do", "Напиши <b>«Привет, мир»</b> и сохрани", "--app", "mousepad", "--expect", "Привет, мир", "--expect", "привет.txt - Mousepad").ends(0)

	if saved := strings.TrimSpace(h.read("привет.txt")); saved != "Привет, мир" {
		t.Errorf("the file holds %q", saved)
	}
	if calls := len(h.model.Requests()); summary.ModelCalls != calls || summary.Tokens.Prompt != 1000*calls {
		t.Errorf("%+v after %d requests", summary, calls)
	}
	h.contains(h.read("out/report.html"), "&lt;b&gt;«Привет, мир»", `<circle cx="640" cy="420"`, "frames/0001.png", "read from pixels")
	h.contains(h.read("out/progress.json"), `"status": "passed"`)
	h.contains(h.read("out/worker.json"), `"ok": true`, `"action": "typeText"`)
	h.nowhere(apiKey)
}

// xev starts a window of a size, whose events go to xev.log.
func (h *home) xev(size image.Point) string {
	h.write("xev.sh", fmt.Sprintf("#!/bin/sh\nexec stdbuf -oL xev -geometry %dx%d -event mouse -event keyboard > xev.log\n", size.X-20, size.Y-60))
	return "./xev.sh"
}

type event struct {
	kind, detail string
	at           image.Point
}

var xevEvent = regexp.MustCompile(`(?s)(Button|Key)(Press|Release) event.*?root:\((\d+),(\d+)\).*?(?:button (\d+)|keysym \w+, (\w+))`)

func (h *home) events() []event {
	var events []event
	for _, m := range xevEvent.FindAllStringSubmatch(h.read("xev.log"), -1) {
		x, _ := strconv.Atoi(m[3])
		y, _ := strconv.Atoi(m[4])
		events = append(events, event{map[string]string{"Press": "+", "Release": "-"}[m[2]], m[5] + m[6], image.Pt(x, y)})
	}
	return events
}

func TestClicksLandOnThePixel(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		screen image.Point
		family string
		shrunk bool
	}{
		{image.Pt(1024, 768), "native", false}, {image.Pt(1920, 1080), "native", true}, {image.Pt(2560, 1440), "native", true},
		{image.Pt(1920, 1080), "ui-tars-1.5", true}, {image.Pt(1366, 768), "qwen3-vl", false},
	} {
		size := fmt.Sprintf("%dx%d", c.screen.X, c.screen.Y)
		t.Run(c.family+" "+size, func(t *testing.T) {
			target := image.Pt(c.screen.X*83/100, c.screen.Y*71/100)
			h := newHome(t, mt.Think(func(r mt.Request) string {
				space := r.Frame().Bounds().Size()
				if (space.X < c.screen.X) != c.shrunk {
					t.Errorf("an image of %v was sent", space)
				}
				form := map[string]string{
					"native": "Action: CLICK(%d, %d)", "ui-tars-1.5": "Action: click(start_box='(%d,%d)')",
					"qwen3-vl": `<tool_call>{"name":"computer_use","arguments":{"action":"left_click","coordinate":[%d,%d]}}</tool_call>`,
				}[c.family]
				if c.family == "qwen3-vl" {
					space = image.Pt(1000, 1000)
				}
				return fmt.Sprintf(form, (target.X*space.X+c.screen.X/2)/c.screen.X, (target.Y*space.Y+c.screen.Y/2)/c.screen.Y)
			}), say("DONE()"))
			h.start("do", "нажми", "--app", h.xev(c.screen), "--screen", size, "--family", c.family).ends(4, "unverified")
			events := h.events()
			if len(events) != 2 || !events[0].at.In(image.Rectangle{target, target.Add(image.Pt(1, 1))}.Inset(-2)) {
				t.Errorf("aimed at %v, got %v", target, events)
			}
		})
	}
}

func TestEveryActionReachesTheProgram(t *testing.T) {
	h := newHome(t,
		say("DOUBLE_CLICK(300, 300)", "RIGHT_CLICK(400, 300)", "LONG_PRESS(500, 300, 200)", "DRAG(600, 300, 700, 400)"),
		say("MOVE(200, 500)", "SCROLL(0, 1)", "SCROLL(0, -1)", "SCROLL(1, 0)", "SCROLL(-1, 0)", "KEY_PRESS(ctrl+F5)", `TYPE("я\n")`),
		say("DONE()"))
	h.start("do", "всё", "--app", h.xev(image.Pt(1280, 768))).ends(4)
	var got []string
	for _, e := range h.events() {
		if e.kind == "+" || e.detail == "1" {
			got = append(got, fmt.Sprintf("%s%s@%d", e.kind, e.detail, e.at.X))
		}
	}
	want := "+1@300 -1@300 +1@300 -1@300 +3@400 +1@500 -1@500 +1@600 -1@700 +5@200 +4@200 +7@200 +6@200 +Control_L@200 +F5@200 +Cyrillic_ya@200 +Return@200"
	if strings.Join(got, " ") != want {
		t.Errorf("got  %s\nwant %s", strings.Join(got, " "), want)
	}
}

func TestASlowDialogGetsOneClick(t *testing.T) {
	h := newHome(t, mt.Think(func(r mt.Request) string {
		if strings.Contains(r.Last, "Готово") {
			return "Action: DONE()"
		}
		return "Action: CLICK(200, 600)"
	}))
	h.write("oko.yaml", "waits: {reaction: 60s}\n")
	h.write("slow.sh", "#!/bin/sh\n"+h.xev(image.Pt(1280, 768))+" &\nuntil grep -qs ButtonPress xev.log; do sleep 0.1; done\nsleep 3\nzenity --info --text Готово\n")
	h.start("do", "открой", "--app", "./slow.sh", "--expect", "Готово").ends(0)
	if events := h.events(); len(events) != 2 {
		t.Errorf("the program got %v", events)
	}
}

func TestExpectIsNotFooledByNearMisses(t *testing.T) {
	h := newHome(t, say("DONE()"))
	h.write("oko.yaml", "waits: {reaction: 1s}\n")
	h.start("do", "проверь", "--app", `zenity --info --no-wrap --text "Документ не проведен. Сумма 15000"`,
		"--expect", "Сумма 15000", "--expect", "Документ проведен", "--expect", "1500").
		ends(1, `passed: check that the screen shows "Сумма 15000"`, `does not show "Документ проведен"`, `does not show "1500"`)
	h.contains(h.read("out/ui-diagnostics.json"), "assertText")
	if !strings.HasPrefix(h.read("out/screenshot.bmp"), "BM") {
		t.Error("no screenshot")
	}
}

func TestASecretReachesOnlyTheProgram(t *testing.T) {
	const password = "Тайна-7f3a9"
	h := newHome(t, say(`TYPE("${env:PASSWORD}")`), say(`ASSERT_TEXT("Вход")`, "KEY_PRESS(enter)"), say("DONE()"))
	h.env = append(h.env, "PASSWORD="+password)
	h.write("login.sh", "#!/bin/sh\nenv > env.txt\nzenity --entry --text Вход | tee typed.txt\n")
	h.start("do", "введи ${env:PASSWORD}", "--app", "./login.sh").ends(4)
	if typed := h.read("typed.txt"); typed != password+"\n" || strings.Contains(h.read("env.txt"), apiKey) {
		t.Errorf("typed %q, with the environment\n%s", typed, h.read("env.txt"))
	}
	h.nowhere(password, "7f3a9", apiKey)
}

func TestFailoverKeepsTheTask(t *testing.T) {
	h := newHome(t)
	first := mt.Start(t, say(`TYPE("раз ")`), mt.Raw(402, `{"error":{"message":"no credit"}}`))
	second := mt.Start(t, mt.Say(`Action: type(content='два\n')`), mt.Say("Action: finished()"))
	h.write("oko.yaml", fmt.Sprintf("providers:\n  - {model: first, baseUrl: %q}\n  - {model: UI-TARS-1.5-7B, baseUrl: %q}\n", first.URL, second.URL))
	h.start("do", "напиши", "--app", `sh -c "zenity --entry > typed.txt"`).ends(4, "no credit; going on with UI-TARS")
	if typed := h.read("typed.txt"); typed != "раз два\n" {
		t.Errorf("typed %q", typed)
	}
	h.contains(second.Requests()[0].Text, "left_double(start_box=", `1. type "раз "`)
}

func TestARussianUserAndTheModelEachGetTheirLanguage(t *testing.T) {
	h := newHome(t)
	h.script(say(`ASSERT_TEXT("Итого")`), say("DONE()"))
	summary := h.start("do", "Посмотри", "--app", dialog, "--lang", "ru").ends(1)

	h.contains(summary.Error.Message, "осталась непройденная проверка: проверить, что на экране есть «Итого»")
	told := h.model.Requests()[1].Text
	h.contains(told, "Check failed", `still failing: check that the screen shows "Итого"`)
	if strings.Contains(told, "экран") {
		t.Errorf("the model was told in Russian:\n%s", told)
	}
}
