package desktop

import (
	"bytes"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kbinani/screenshot"
)

// race times our way and the baseline by turns, and reports their medians and the ratio of those.
func race(b *testing.B, ours, baseline func() time.Duration) {
	var oursTimes, baselineTimes []time.Duration
	for b.Loop() {
		oursTimes, baselineTimes = append(oursTimes, ours()), append(baselineTimes, baseline())
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(medianMillis(oursTimes), "oko-ms")
	b.ReportMetric(medianMillis(baselineTimes), "baseline-ms")
	b.ReportMetric(medianMillis(baselineTimes)/medianMillis(oursTimes), "times-faster")
}

func medianMillis(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1000
}

func timed(work func()) time.Duration {
	began := time.Now()
	work()
	return time.Since(began)
}

// BenchmarkCapture compares Capture into a reused image with kbinani/screenshot.
func BenchmarkCapture(b *testing.B) {
	d := open(b, Options{Size: image.Pt(1920, 1080)})
	openEntry(b, d, "Снимок")
	// The baseline follows the environment of the process, which must lead to this desktop alone.
	b.Setenv("DISPLAY", inside(d).display.String())
	b.Setenv("XAUTHORITY", inside(d).authority())
	b.Setenv("XDG_SESSION_TYPE", "")
	frame, theirs := capture(b, d, nil), new(image.RGBA)
	race(b, func() time.Duration {
		return timed(func() { capture(b, d, frame) })
	}, func() time.Duration {
		return timed(func() {
			var err error
			theirs, err = screenshot.CaptureRect(frame.Rect)
			must(b, err)
		})
	})
	if !bytes.Equal(frame.Pix, theirs.Pix) {
		b.Error("the two captures differ")
	}
	// No capture can beat one copy of a frame, so this shows what ratio the machine's memory allows.
	var copies []time.Duration
	for range 11 {
		copies = append(copies, timed(func() { copy(theirs.Pix, frame.Pix) }))
	}
	b.ReportMetric(medianMillis(copies), "copy-ms")
}

// BenchmarkType compares Type with xdotool at its default pace, each timed until a GTK entry has handled the text.
func BenchmarkType(b *testing.B) {
	d := open(b, Options{})
	text := strings.Repeat("Счёт №15 от «Ромашки» — 1200 €, invoice AI-TEST-2608; Ёж. ", 6)
	typing := func(send func()) (time.Duration, string) {
		e := openEntry(b, d, "Ввод")
		took := timed(func() {
			send()
			must(b, d.Sync(bounded(b)))
		})
		return took, e.submit(b)
	}
	race(b, func() time.Duration {
		took, got := typing(func() { must(b, d.Type(bounded(b), text)) })
		if got != text {
			b.Fatalf("the program got %q", got)
		}
		return took
	}, func() time.Duration {
		took, got := typing(func() { awaitExit(b, launch(b, d, "xdotool", "type", text)) })
		if got != text {
			b.Logf("xdotool was not exact: %q", got)
		}
		return took
	})
}
