package bench

import (
	"encoding/json"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"oko/internal/model/modeltest"
	"oko/perception"
)

// entries and the button that sends them make 20 steps.
var entries = [][2]string{
	{"Фамилия", "Образцова"}, {"Имя", "Анна"}, {"Отчество", "Петровна"}, {"Должность", "Главный бухгалтер"}, {"Отдел", "Финансы"},
	{"Организация", "Ромашка"}, {"Страна", "Россия"}, {"Регион", "Тверская область"}, {"Город", "Торжок"}, {"Улица", "Садовая"},
	{"Здание", "17"}, {"Квартира", "204"}, {"Индекс", "172002"}, {"Договор", "AI-TEST-2608"}, {"Оклад", "85000"},
	{"Валюта", "RUB"}, {"График", "Пятидневка"}, {"Категория", "Штатный сотрудник"}, {"Примечание", "Принята с октября"},
}

const send = "Отправить"

// BenchmarkReplay times a recorded zenity form. Oko's time includes starting the desktop and the program; Midscene's does not.
func BenchmarkReplay(b *testing.B) {
	r := newRig(b, image.Pt(1280, 1024))
	var captions, values []string
	scenario := "oko: 1\nname: Анкета\nsteps:\n"
	r.program = []string{"sh", "-c", `exec zenity "$@" >form`, "sh", "--forms", "--title=Анкета", "--text=Сотрудник", "--width=600", "--ok-label=" + send}
	for _, entry := range entries {
		captions, values = append(captions, entry[0]), append(values, entry[1])
		r.program = append(r.program, "--add-entry="+entry[0])
		scenario += fmt.Sprintf("  - {action: inputText, field: {title: %q}, value: %q}\n", entry[0], entry[1])
	}
	scenario += fmt.Sprintf("  - {action: click, button: {title: %q}}\n", send)
	r.must(os.WriteFile(filepath.Join(r.dir, "form.yaml"), []byte(scenario), 0o600))
	filled := func(tool string) {
		if got := r.take("form"); got != strings.Join(values, "|") {
			b.Fatalf("after %s the program got %q", tool, got)
		}
	}

	places := append(r.places(perception.Field, captions...), r.places(perception.Button, send)...)
	planner := r.script(func(request modeltest.Request) string {
		switch i := request.Number - 1; {
		case i < len(entries):
			return midsceneAction("Input", fmt.Sprintf(`{"value": %q, "locate": {"prompt": %q, "bbox": %s}}`, values[i], captions[i], box(places[i])))
		case i == len(entries):
			return midsceneTap(send, places[i])
		}
		return midsceneDone
	})
	r.runMidscene(planner, "Заполни анкету", nil)
	filled("Midscene's recording")

	var ours, theirs []time.Duration
	for b.Loop() {
		r.runOko(r.command(nil, "run", "form.yaml"), 0, nil)
		filled("Oko")
		ours = append(ours, r.timeOfRun())

		// On a desktop Midscene's cache keeps the plan, and the model is still asked where each element is.
		locator := r.script(func(request modeltest.Request) string {
			return fmt.Sprintf(`{"bbox": %s}`, box(places[min(request.Number, len(places))-1]))
		})
		theirs = append(theirs, r.runMidscene(locator, "Заполни анкету", nil))
		filled("Midscene")
		b.ReportMetric(float64(len(locator.Requests())), "midscene-calls")
	}
	r.compare(ours, theirs)
}

// timeOfRun reads how long Oko's last run took.
func (r *rig) timeOfRun() time.Duration {
	var summary struct{ DurationMs int64 }
	r.must(json.Unmarshal([]byte(r.take("out/summary.json")), &summary))
	return time.Duration(summary.DurationMs) * time.Millisecond
}
