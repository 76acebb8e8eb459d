package bench

import (
	"fmt"
	"image"
	"image/draw"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"oko/internal/model/modeltest"
	"oko/perception"
)

const clicks = 20

// counter is a rig on the program that counts clicks.
type counter struct {
	*rig
	left, right, slow image.Point
}

func newCounter(b *testing.B) counter {
	r := newRig(b, image.Pt(1280, 768))
	r.program = []string{r.path("testdata/buttons.py"), filepath.Join(r.dir, "clicks")}
	at := r.places(perception.Button, "Левая", "Правая", "Отчёт")
	return counter{r, at[0], at[1], at[2]}
}

func okoClick(at image.Point) string {
	return fmt.Sprintf("Thought: next.\nAction: CLICK(%d, %d)", at.X, at.Y)
}

const okoDone = "Thought: finished.\nAction: DONE(\"finished\")"

func box(at image.Point) string {
	return fmt.Sprintf("[%d, %d, %d, %d]", at.X-8, at.Y-8, at.X+8, at.Y+8)
}

func midsceneAction(kind, parameters string) string {
	return fmt.Sprintf("<thought>next</thought><log>next</log><action-type>%s</action-type><action-param-json>%s</action-param-json>", kind, parameters)
}

func midsceneTap(caption string, at image.Point) string {
	return midsceneAction("Tap", fmt.Sprintf(`{"locate": {"prompt": %q, "bbox": %s}}`, caption, box(at)))
}

const midsceneDone = `<thought>finished</thought><complete success="true">finished</complete>`

// okoClicks has Oko click the points in turn, and requires that the program got every click.
func (c counter) okoClicks(count int, watch *gauge, points ...image.Point) *script {
	m := c.script(func(r modeltest.Request) string {
		if r.Number > count {
			return okoDone
		}
		return okoClick(points[r.Number%len(points)])
	})
	c.runOko(c.command(m, "do", "Нажимай кнопки", "--expect", fmt.Sprint("Нажатий: ", count), "--max-steps", strconv.Itoa(count+1)), 0, watch)
	c.counted("Oko", count)
	return m
}

func (c counter) midsceneClicks(watch *gauge, points ...image.Point) *script {
	m := c.script(func(r modeltest.Request) string {
		if r.Number > clicks {
			return midsceneDone
		}
		return midsceneTap("кнопка", points[r.Number%len(points)])
	})
	c.forgetMidscenesCache()
	c.runMidscene(m, "Нажимай кнопки", watch)
	c.counted("Midscene", clicks)
	return m
}

func (c counter) counted(tool string, want int) {
	if got := c.take("clicks"); got != strconv.Itoa(want) {
		c.Fatalf("%s sent %d clicks, and the program got %q", tool, want, got)
	}
}

// BenchmarkClick times a click of the agent's loop, from one model request to the next.
func BenchmarkClick(b *testing.B) {
	race := func(c counter, points ...image.Point) {
		var ours, theirs []time.Duration
		for c.Loop() {
			ours = append(ours, c.okoClicks(clicks, nil, points...).gaps()...)
			theirs = append(theirs, c.midsceneClicks(nil, points...).gaps()...)
		}
		c.compare(ours, theirs)
	}
	b.Run("two buttons", func(b *testing.B) {
		c := newCounter(b)
		c.awaitsTheSlowDialog()
		race(c, c.left, c.right)
	})
	b.Run("one button", func(b *testing.B) {
		c := newCounter(b)
		race(c, c.left)
	})
}

// awaitsTheSlowDialog requires that speed is not bought by showing the model a screen that has yet to answer.
func (c counter) awaitsTheSlowDialog() {
	m := c.script(func(r modeltest.Request) string {
		if r.Number == 1 {
			return okoClick(c.slow)
		}
		return okoDone
	})
	c.runOko(c.command(m, "do", "Построй отчёт", "--expect", "Расчёт завершён"), 0, nil)
	frame := image.NewRGBA(image.Rectangle{Max: c.screen})
	draw.Draw(frame, frame.Rect, m.Requests()[1].Frame(), image.Point{}, draw.Src)
	reader := perception.NewReader(perception.ReaderOptions{})
	defer func() { _ = reader.Close() }()
	match, err := reader.Find(c.Context(), frame, "Расчёт завершён")
	if c.must(err); !match.Found {
		c.Error("the request after the click does not show the slow dialog")
	}
}

// BenchmarkMemory compares the peaks over the same clicks. Sampling costs time, so it is apart from the timing.
func BenchmarkMemory(b *testing.B) {
	c := newCounter(b)
	ours, theirs := okoGauge(), midsceneGauge()
	for b.Loop() {
		c.okoClicks(clicks, ours, c.left, c.right)
		c.midsceneClicks(theirs, c.left, c.right)
	}
	own, all := ours.peak(time.Now())
	peerOwn, peerAll := theirs.peak(time.Now())
	for unit, value := range map[string]float64{
		"ns/op": 0, "oko-MB": own, "midscene-MB": peerOwn, "share": own / peerOwn,
		"oko+helpers-MB": all, "midscene+helpers-MB": peerAll, "share+helpers": all / peerAll,
	} {
		b.ReportMetric(value, unit)
	}
}

// BenchmarkLongTask divides the figures of a task's 500th step by those of its 50th, each over the 30 steps before it.
func BenchmarkLongTask(b *testing.B) {
	const early, late, window = 50, 500, 30
	c := newCounter(b)
	for b.Loop() {
		memory := okoGauge()
		m := c.okoClicks(late, memory, c.left, c.right)
		gaps := m.gaps()
		var sizes []int
		for _, r := range m.Requests() {
			sizes = append(sizes, len(r.Body))
		}
		earlyPeak, _ := memory.peak(m.times[early])
		latePeak, _ := memory.peak(m.times[late])
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(median(gaps[late-window:late])/median(gaps[early-window:early]), "time-growth")
		b.ReportMetric(median(sizes[late-window:late])/median(sizes[early-window:early]), "request-growth")
		b.ReportMetric(latePeak/earlyPeak, "memory-growth")
	}
}
