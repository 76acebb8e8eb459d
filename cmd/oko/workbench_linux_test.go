package main

import (
	"encoding/json"
	"fmt"
	"image"
	"image/draw"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"oko/internal/jobs"
	mt "oko/internal/model/modeltest"
	"oko/internal/workbench/browsertest"
	"oko/perception"
)

const (
	benchToken = "a-token-for-the-workbench"
	// hostileTask would open a dialog, or leave an element, if any page took it for markup.
	hostileTask = `<script>alert(1)</script><img src=x onerror=alert(2)> Создай приходную накладную`
)

// tester is a person at the workbench.
type tester struct {
	*browsertest.Browser
	h   *home
	url string
}

func (h *home) serveWorkbench(settings string, args ...string) string {
	h.Helper()
	h.env = append(h.env, "OKO_TOKEN="+benchToken)
	h.write("oko.yaml", settings)
	server := h.serveMCP(append(args, "--folder", "tests")...)
	h.Cleanup(func() {
		// The test's context has ended it, but not yet what it started.
		_ = server.Wait()
		h.eventually("the server's programs end", func() bool { return len(h.processes()) == 0 })
	})
	return strings.TrimSuffix(server.url, "mcp")
}

// visit opens the page, and requires at the end that it asked nobody else for anything and broke no policy.
func (h *home) visit(settings string, args ...string) tester {
	h.Helper()
	u := tester{Browser: browsertest.Start(h.T), h: h, url: h.serveWorkbench(settings, args...)}
	h.Cleanup(func() {
		for _, address := range u.Requests {
			if !strings.HasPrefix(address, u.url) && !strings.HasPrefix(address, "data:") {
				h.Errorf("the page asked for %s", address)
			}
		}
		if len(u.Requests) == 0 || len(u.Complaints) > 0 {
			h.Errorf("%d requests; Chromium complained: %q", len(u.Requests), u.Complaints)
		}
	})
	u.Open(u.url)
	u.See("#token")
	return u
}

func (u tester) signIn() {
	u.h.Helper()
	u.TabTo("#token")
	u.Press("Ctrl+a")
	u.Type(benchToken)
	u.Press("Enter")
	u.See("#task")
}

// look requires a sound page: no foreign markup, nothing wider than the window, and a name for every control.
func (u tester) look(name string) {
	u.h.Helper()
	u.Shoot(name)
	faults := u.Eval(`[...document.querySelectorAll("body script, img[src=x]"),
		...[...document.querySelectorAll("input, textarea, select, button, a")]
			.filter((e) => !(e.ariaLabel || e.title || e.labels?.length || e.textContent || e.querySelector("img")?.alt)),
	].map((e) => e.outerHTML).join() + (document.documentElement.scrollWidth > innerWidth ? "too wide" : "")`)
	if faults != "" {
		u.h.Errorf("%s: %s", name, faults)
	}
}

// press reaches a control and activates it by the keyboard alone.
func (u tester) press(selector string) {
	u.h.Helper()
	u.TabTo(selector)
	u.Press("Enter")
}

// ends waits for a job's verdict, on a page that is not the one that started it.
func (u tester) ends(kind, status string, words ...string) {
	u.h.Helper()
	u.Until(fmt.Sprintf(`$(".job .facts")?.innerText.startsWith(%q) && $(".verdict")`, kind))
	u.h.contains(u.Eval(`$(".verdict").className + $(".verdict").innerText`), append(words, "verdict "+status)...)
	if u.h.Failed() {
		u.h.FailNow()
	}
}

func (u tester) jobID() string { return u.Eval(`location.hash.split("/")[2]`) }

// gated holds a turn back until the gate is closed.
func (h *home) gated(gate chan struct{}, turn mt.Turn) mt.Turn {
	return func(w http.ResponseWriter, r mt.Request) {
		select {
		case <-gate:
			turn(w, r)
		case <-h.Context().Done():
		}
	}
}

func think(thought string, actions ...string) mt.Turn {
	return mt.Say("Thought: " + thought + "\nAction: " + strings.Join(actions, "\nAction: "))
}

func TestTheWorkbenchFromATaskToItsHealedReplay(t *testing.T) {
	h := newHome(t)
	watched := make(chan struct{})
	h.script(
		h.gated(watched, think("Открою список накладных.", `OPEN("e1cib/list/Документ.ПоступлениеТоваровУслуг")`)),
		think("Нужна новая: <img src=x>.", `CLICK("Создать")`),
		think("В задаче нет номера.", `ASK("Какой номер у <b>накладной</b>?")`),
		think("Введу номер.", `CLICK("Накладная №")`, `TYPE("N-17")`),
		think("Запишу документ.", `CLICK("Записать")`),
		think("Запись запрещена, но форма открыта.", "DONE()"),
		think("Кнопку переименовали.", `CLICK("Новый документ")`, "DONE()"),
		think("Поле тоже.", `CLICK("Документ поставщика")`, "DONE()"))
	u := h.visit(impatient + "server: {targets: {practice: {practice: built-in}, renamed: {practice: built-in, faults: [renamed]}}}\n")
	u.Type("wrong")
	u.Press("Enter")
	u.See(".complaint", "This token is wrong")
	u.look("sign-in")
	u.signIn()
	u.Click("#language")
	u.See("h1", "Что нужно проверить?")
	u.Type(hostileTask)
	u.Press("Tab")
	u.Type("N-17\n\nКонтрагент")
	u.look("task")
	u.Press("Ctrl+Enter")

	u.See(".live #screen")
	u.See(".doing", "модель думает")
	u.See("h1", hostileTask)
	first := u.Eval(`$("#screen").toDataURL()`)
	close(watched)
	u.See(".ask", "Какой номер у <b>накладной</b>?")
	u.See("#timeline", "Нужна новая: <img src=x>.", "нажать «Создать»")
	u.Until(fmt.Sprintf(`$("#screen").toDataURL() !== %q`, first))
	u.look("ask")
	u.Type("N-17")
	u.Press("Enter")
	u.See(".permit", "«Записать» может записать данные в базу")
	u.look("permit")
	// A stray Enter refuses.
	u.Press("Enter")
	u.ends("Задача", "passed", "Все ваши проверки пройдены")
	u.See(".journal", "вы это запретили", "на экране есть «Контрагент»", "проверок пройдено: 2 из 2")
	h.contains(h.model.Requests()[5].Text, "the user answered: N-17", "the user has refused it")
	u.look("passed")
	u.press(".step")
	u.Press("ArrowDown")
	u.See(".caption", "Шаг 2: до")
	u.look("step")
	report := u.Eval(`$("#report").href`)

	u.TabTo("#file")
	u.Type("../накладная")
	u.Press("Enter")
	u.See(".save .complaint", "outside this caller's folder")
	u.Press("Ctrl+a")
	u.Type("накладная")
	u.Press("Enter")
	u.ends("Сохранение", "passed", "проверен воспроизведением без модели")
	// The steps are those of the replay, whose frames lie in a folder of their own.
	u.See("#screen")
	u.look("saved")
	saved := h.read("tests/накладная.yaml")
	h.contains(saved, "title: Создать", "text: N-17")
	u.press("#replay")
	u.ends("Воспроизведение", "passed", "обращений к модели: 0")

	u.press("nav a[href='#/scenarios']")
	u.See(".scenario", hostileTask, "накладная.yaml")
	u.TabTo("#target")
	u.Press("ArrowDown")
	u.TabTo("#heal")
	u.Press(" ")
	u.press("summary")
	u.look("scenarios")
	passed := 3
	if os.Getenv("OKO_LONG") == "" {
		t.Log("set OKO_LONG=1 to heal the scenario too; it takes a minute")
	} else {
		u.healsTheReceipt(saved)
		passed++
	}

	u.press("nav a[href='#/runs']")
	u.Until(fmt.Sprint(`document.querySelectorAll(".list li.passed").length === `, passed))
	u.See(".list", hostileTask)
	u.look("runs")
	u.Open(report)
	u.See("h1", hostileTask)
	u.Until(`$("figure img")?.naturalWidth > 0`)
	u.look("report")
}

func (u tester) healsTheReceipt(saved string) {
	u.press(".scenario button")
	u.ends("Воспроизведение · renamed", "passed", "исправлен")
	u.See(".diff .removed", "Создать")
	u.See(".diff .added", "Новый документ")
	u.look("healed")
	if u.h.read("tests/накладная.yaml") != saved {
		u.h.Error("the repair was written before it was accepted")
	}
	u.press("#accept")
	u.See("#accepted")
	if got := u.h.read("tests/накладная.yaml"); got != strings.NewReplacer("title: Создать", "title: Новый документ", "Накладная №", "Документ поставщика").Replace(saved) {
		u.h.Errorf("the accepted file is\n%s", got)
	}
}

func TestAPersonTakesTheDesktopOver(t *testing.T) {
	long(t)
	h := newHome(t)
	taken, never := make(chan struct{}), make(chan struct{})
	h.script(h.gated(taken, say("WAIT(0.1)")), say("DONE()"), h.gated(never, nil))
	h.write("ask.sh", ask)
	u := h.visit("", "--app", "./ask.sh Далее")
	u.signIn()
	u.Type("Greet Петров")
	u.Press("Tab")
	u.Type("Привет, Петров")
	u.Press("Ctrl+Enter")
	h.eventually("the model is asked", func() bool { return len(h.model.Requests()) == 1 })
	u.See("#hold")
	job := u.url + "api/jobs/" + u.jobID()
	h.request(benchToken, "POST "+job+"/input", `{"kind": "type", "text": "x"}`, 400, "take the desktop over first")

	u.press("#hold")
	u.See(".controlled #screen")
	close(taken)
	u.See("#timeline", "next.")
	frame := h.model.Requests()[0].Frame()
	rgba := image.NewRGBA(frame.Bounds())
	draw.Draw(rgba, rgba.Rect, frame, image.Point{}, draw.Src)
	eyes := perception.NewReader(perception.ReaderOptions{})
	defer eyes.Close() //nolint:errcheck // nothing depends on it
	entry, entryErr := eyes.Locate(t.Context(), rgba, perception.Query{Caption: "Фамилия", Roles: []perception.Role{perception.Field}})
	next, nextErr := eyes.Locate(t.Context(), rgba, perception.Query{Caption: "Далее"})
	if entryErr != nil || nextErr != nil {
		t.Fatal(entryErr, nextErr)
	}
	// The picture is scaled down in the page.
	inPage := func(p image.Point) (x, y float64) {
		return u.At("#screen", float64(p.X)/float64(rgba.Rect.Dx()), float64(p.Y)/float64(rgba.Rect.Dy()))
	}
	u.Type("первая")
	u.Press("Ctrl+a")
	u.Type("вторая")
	x, y := inPage(entry.Point)
	left, _ := inPage(entry.Box.Min)
	u.Drag(x, y, left-4, y)
	u.Type("Петровв")
	u.Press("Backspace")
	u.look("taken-over")
	u.ClickAt(inPage(next.Point))
	h.eventually("the program gets the person's input", func() bool { return h.read("got.txt") != "" })
	if got, steps := h.read("got.txt"), u.Eval(`document.querySelectorAll(".step").length`); got != "Петров\n" || steps != "0" || len(h.model.Requests()) != 1 {
		t.Errorf("the program got %q, and meanwhile the agent made %s steps", got, steps)
	}
	u.Press("Shift+Escape", "Enter")

	u.ends("Task", "unverified", "A person took over")
	u.See(".journal", "checks held: 1 of 1")
	u.look("touched")
	h.contains(h.model.Requests()[1].Text, "A person has just used")
	h.contains(u.Eval(`String($("#file"))`), "undefined")
	if h.request(benchToken, "GET "+job+"/files/1/report.html", "", 200, "A person took over"); u.Eval(`$(".verdict dl")`) != "<nil>" {
		t.Error("a run that a person touched has a diagnosis")
	}
	h.request(benchToken, "GET "+job+"/files/1/summary.json", "", 200, `"status": "unverified"`, "TakenOver")
	h.request(benchToken, "POST "+u.url+"api/jobs", fmt.Sprintf(`{"kind": "save", "cases": [{"of_job": %q, "save": "s.yaml"}]}`, u.jobID()), 400, "only a task that passed")

	u.press("nav a")
	u.See(".list", "a person took over")
	u.Press("Ctrl+Enter")
	u.See(".live #screen")
	u.press("#stop")
	u.ends("Task", "interrupted")
	if left := h.processes(); len(left) != 1 {
		t.Errorf("running beside the server: %q", left)
	}
	u.press("#sign-out")
	u.See("#token")
	h.contains(u.Eval(`(await fetch("api/me")).status`), "401")
}

func TestTheWorkbenchAllowsOneWrite(t *testing.T) {
	long(t)
	h := newHome(t, say(newStore), say(`CLICK("Создать")`), say(`CLICK("Наименование")`, `TYPE("Новый склад")`), say(`CLICK("Записать и закрыть")`),
		say("KEY_PRESS(delete)"), say(`FAIL("нельзя")`))
	base := h.base(true)
	before := base.Snapshot().Digest
	u := h.visit(h.read("oko.yaml"), "--base", "trade")
	u.signIn()
	u.Type("Create a store, then delete it")
	u.Press("Ctrl+Enter")
	u.See(".permit", "may write to the base")
	if base.Snapshot().Digest != before {
		t.Error("the base changed before the answer")
	}
	u.Click("#permit")
	u.See(".permit", "may delete data")
	written := base.Snapshot().Digest
	// A permission is for the screen that the guard judged, not for one that a person has changed since.
	u.Click("#hold")
	u.See(".controlled #screen")
	u.Press("ArrowUp", "Shift+Escape", "Enter")
	u.See(".live #screen")
	u.Click("#permit")
	u.ends("Task", "failed", "нельзя")
	u.See(".step.skipped", "the user has refused it")
	if written == before || base.Snapshot().Digest != written {
		t.Error("the allowed write did not happen, or the refused one did")
	}
	u.look("failed")
	u.Call("Emulation.setEmulatedMedia", browsertest.Params{"features": []browsertest.Params{{"name": "prefers-color-scheme", "value": "dark"}}})
	u.look("dark")
	u.Resize(400, 1200)
	u.look("narrow")
}

func TestTheWorkbenchWalksAndReviewsWithNoModel(t *testing.T) {
	long(t)
	h := newHome(t)
	u := h.visit("", "--app", "zenity --error --text 'Ошибка при вызове метода контекста'")
	u.signIn()
	u.See(".reason", "A task needs a model")
	u.look("no-model")
	u.press("nav a[href='#/maps']")
	u.TabTo("#exclude")
	u.Type("*")
	u.look("maps")
	u.press("form .primary")
	u.ends("Walk", "failed")
	u.Until(`$("iframe")?.contentDocument.querySelector("figure img")?.naturalWidth > 0`)
	u.look("map")

	frame := h.request(benchToken, "GET "+u.Eval(`$("iframe").contentDocument.querySelector("figure img").src`), "", 200)
	h.write("<img src=x>.png", frame)
	h.write("notes.png", "no picture")
	u.press("nav a[href='#/findings']")
	u.See(".list .error", "Walk")
	u.Drop(".drop", filepath.Join(h.dir, "<img src=x>.png"), filepath.Join(h.dir, "notes.png"))
	u.See(".gallery", "<img src=x>.png")
	u.See(".complaint", "notes.png")
	u.look("findings")
	u.press("form .primary")
	u.ends("Review", "failed", "Errors were found")
	u.Until(`$("iframe")?.contentDocument.body?.innerText.includes("метода контекста")`)
	u.look("review")
}

// request sends "METHOD URL", and requires a status and words in the answer.
func (h *home) request(token, line, body string, status int, words ...string) string {
	h.Helper()
	method, address, _ := strings.Cut(line, " ")
	r, err := http.NewRequestWithContext(h.Context(), method, address, strings.NewReader(body))
	if err != nil {
		h.Fatal(err)
	}
	r.Header.Set("Content-Type", "application/json")
	if token != "" {
		r.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		h.Fatal(err)
	}
	defer response.Body.Close() //nolint:errcheck // it was only read
	text, _ := io.ReadAll(response.Body)
	if response.StatusCode != status || status == 200 && !strings.HasPrefix(response.Header.Get("Content-Security-Policy"), "default-src 'none'") {
		h.Errorf("%s: %s, want %d with a policy: %.300s", line, response.Status, status, text)
	}
	h.contains(string(text), words...)
	return string(text)
}

func TestTheWorkbenchKeepsCallersApart(t *testing.T) {
	h := newHome(t)
	const other, limit = "the-other-token", 4096
	url := h.serveWorkbench("server:\n  limits: {body: " + strconv.Itoa(limit) + "}\n  targets: {mine: {app: " + dialog + "}, theirs: {app: " + dialog + "}}\n" +
		"  tokens: [{name: other, token: " + other + ", targets: [theirs], folder: theirs}]\n")
	api := url + "api/"
	h.write("tests/s.yaml", scenario("action: assertText, text: Окно"))
	h.write("theirs/own.yaml", scenario("action: wait, seconds: 60"))
	if err := os.Symlink("../tests/s.yaml", filepath.Join(h.dir, "theirs/link.yaml")); err != nil {
		t.Fatal(err)
	}
	start := func(token, request string) string {
		var j jobs.Job
		if err := json.Unmarshal([]byte(h.request(token, "POST "+api+"jobs", request, 200)), &j); err != nil {
			t.Fatal(err)
		}
		return api + "jobs/" + j.ID
	}
	job := start(benchToken, `{"kind": "run", "target": "mine", "cases": [{"path": "s.yaml"}]}`)
	h.request("", "GET "+url, "", 200)
	for _, line := range []string{"GET me", "GET problems", "GET scenarios", "GET jobs", "POST jobs"} {
		h.request("", strings.Replace(line, " ", " "+api, 1), "{}", 401)
	}
	for line, body := range map[string]string{
		"GET ": "", "GET /events": "", "GET /screen": "", "GET /files/1/summary.json": "",
		"POST /stop": "{}", "POST /answer": "{}", "POST /hold": "{}", "POST /accept": "{}", "POST /input": `{"kind": "type", "text": "x"}`,
	} {
		line = strings.Replace(line, " ", " "+job, 1)
		h.request("", line, body, 401)
		h.request("wrong", line, body, 401)
		h.request(other, line, body, 404, "no such job")
	}
	h.request(benchToken, "GET "+job+"/events", "", 200, `"passed":true`, `"before":"1/frames/`)
	h.request(benchToken, "GET "+job+"/screen", "", 409)
	for _, name := range []string{"1/..%2Fjob.json", "1/frames", "2/summary.json", "0/summary.json"} {
		h.request(benchToken, "GET "+job+"/files/"+name, "", 404)
	}
	h.request(benchToken, "GET "+api+"jobs?kind=run", "", 200, "s.yaml")
	h.request(benchToken, "GET "+api+"jobs?kind=do", "", 200, `"jobs":[]`)
	h.request(other, "GET "+api+"jobs", "", 200, `"jobs":[]`)
	if seen := h.request(other, "GET "+api+"me", "", 200, "theirs") + h.request(other, "GET "+api+"scenarios", "", 200, "own.yaml"); strings.Contains(seen, "mine") || strings.Contains(seen, "Окно") {
		t.Errorf("the other caller sees %s", seen)
	}
	for request, status := range map[string]int{
		`{"kind": "run", "target": "mine", "cases": [{"path": "own.yaml"}]}`:     403,
		`{"kind": "run", "cases": [{"path": "../tests/s.yaml"}]}`:                403,
		`{"kind": "run", "allow": "writes", "cases": [{"path": "own.yaml"}]}`:    403,
		`{"kind": "run", "attended": true, "cases": [{"path": "own.yaml"}]}`:     400,
		`{"kind": "do", "cases": [{"task": "` + strings.Repeat("я", limit) + `"`: 413,
	} {
		h.request(other, "POST "+api+"jobs", request, status)
	}
	theirs := start(other, `{"kind": "run", "cases": [{"path": "own.yaml"}]}`)
	h.request(other, "POST "+theirs+"/hold", `{"held": true}`, 403)
	h.request(other, "POST "+theirs+"/stop", "{}", 200, `"state":"cancelled"`)
}
