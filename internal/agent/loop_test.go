package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"oko/internal/verdict"
)

func steppedBack(b *bench) (requests []int) {
	for i, text := range b.model.asked {
		if strings.Contains(text, "StepBack:") {
			requests = append(requests, i+1)
		}
	}
	return requests
}

func TestStepBackAtTheStartAndAfterAFailedCheck(t *testing.T) {
	b := run(t, nil, `TYPE("раз")`, check, write, check, done)
	if got := steppedBack(b); !slices.Equal(got, []int{1, 3}) {
		t.Errorf("stepped back at %v", got)
	}
	contains(t, b.model.asked[1], "New text: «раз»", "Proof: none")
	contains(t, b.model.asked[2], `Check failed: the screen does not show "готово"`, "still failing")
}

func TestASlowDialogGetsOneClick(t *testing.T) {
	b := run(t, func(b *bench) {
		b.task.Expect = []string{"Диалог"}
		b.app.onInput = func(string) { time.AfterFunc(3*time.Second, func() { b.app.show(true, "Диалог") }) }
	}, "CLICK(50, 20)", "CLICK(53, 22)", done)
	if b.inputs() != "click 50 20" || b.status() != verdict.Passed {
		t.Errorf("inputs %q, %v", b.inputs(), b.reason)
	}
	contains(t, b.model.asked[2], "not repeated", "«Диалог»")
}

func TestDifferentActionsAreNotWaitedFor(t *testing.T) {
	b := run(t, nil, "CLICK(50, 20)", "CLICK(150, 20)", "CLICK(250, 20)", "KEY_PRESS(left)", "KEY_PRESS(left)", done)
	if took := b.record.Ended.Sub(b.record.Began); len(b.app.inputs) != 5 || took > 4*time.Second {
		t.Errorf("%d inputs in %s of the fake clock", len(b.app.inputs), took)
	}
}

func TestLoops(t *testing.T) {
	for name, c := range map[string]struct {
		replies []string
		react   func(b *bench)
		inputs  int
	}{
		"a dead button":       {[]string{"CLICK(50, 20)"}, nil, 3},
		"a shaky hand":        {[]string{"CLICK(50, 20)", "CLICK(52, 21)", "CLICK(48, 19)", "CLICK(51, 23)", done}, nil, 3},
		"the end of the list": {[]string{"SCROLL(0, 5)"}, nil, 3},
		"a circle": {slices.Repeat([]string{"CLICK(300, 10)", "KEY_PRESS(esc)"}, 10), func(b *bench) {
			b.app.show(len(b.app.inputs)%2 == 1, "Редактор", "Закрыть")
		}, 6},
	} {
		b := run(t, func(b *bench) {
			if c.react != nil {
				b.app.onInput = func(string) { c.react(b) }
			}
		}, c.replies...)
		if b.reason.Type != "Stuck" || b.status() != verdict.Failed || len(b.app.inputs) != c.inputs || len(steppedBack(b)) < 2 {
			t.Errorf("%s: %+v after %q, stepping back at %v", name, b.reason, b.inputs(), steppedBack(b))
		}
	}
}

func TestAListThatStillScrollsIsNoLoop(t *testing.T) {
	for _, action := range []string{"SCROLL(0, 5)", "CLICK(300, 190)"} {
		b := run(t, func(b *bench) {
			b.task.Expect = []string{"строка 20"}
			b.app.onInput = func(string) { b.app.show(false, fmt.Sprint("строка ", len(b.app.inputs))) }
		}, append(slices.Repeat([]string{action}, 20), done)...)
		if b.status() != verdict.Passed || len(steppedBack(b)) != 1 {
			t.Errorf("%s: %v, stepping back at %v", action, b.reason, steppedBack(b))
		}
	}
}

func TestAScreenThatChangedWhileTheModelThought(t *testing.T) {
	for name, c := range map[string]struct {
		dialog       bool
		first, reply string
		want         string
	}{
		"under the click":     {false, "Удалить", "CLICK(50, 20); TYPE(\"x\")", ""},
		"away from the click": {false, "Удалить", "CLICK(250, 60)", "click 250 60"},
		"a dialog over it":    {true, "Редактор", "CLICK(250, 150)", ""},
		"a dialog takes keys": {true, "Редактор", "KEY_PRESS(enter)", ""},
		"a clock and keys":    {false, "12:01", "KEY_PRESS(enter)", "key enter"},
	} {
		b := run(t, func(b *bench) {
			b.model.thinking = func(int) { b.app.show(c.dialog, c.first, "Закрыть") }
		}, c.reply, done)
		if b.inputs() != c.want || strings.Contains(b.model.asked[1], "look again") != (c.want == "") {
			t.Errorf("%s: inputs %q, then %s", name, b.inputs(), b.model.asked[1])
		}
	}
}

func TestTheModelIsToldWhichActionsCameBeforeAStaleOne(t *testing.T) {
	b := run(t, func(b *bench) {
		b.model.thinking = func(int) { b.app.show(false, "Удалить", "Закрыть") }
	}, "CLICK(250, 60); CLICK(50, 20)", done)
	contains(t, b.model.asked[1], "Sent: click")
	contains(t, b.model.asked[1], "Not executed: click")
}

func TestAnAnimatedTargetIsClickedInTheEnd(t *testing.T) {
	b := run(t, func(b *bench) {
		b.model.thinking = func(n int) { b.app.show(false, fmt.Sprint("кадр ", n)) }
	}, "CLICK(50, 20)", "CLICK(50, 20)", "CLICK(50, 20)", done)
	if b.inputs() != "click 50 20" {
		t.Errorf("inputs %q", b.inputs())
	}
}

func TestALateErrorIsSeenBeforeDone(t *testing.T) {
	b := run(t, func(b *bench) {
		b.model.thinking = func(n int) {
			if n == 3 {
				b.app.show(true, "Ошибка")
			}
		}
	}, write, check, done, `FAIL("ошибка")`)
	if b.status() != verdict.Failed {
		t.Errorf("%s", b.status())
	}
}

func TestUnusableRepliesExecuteNothing(t *testing.T) {
	b := run(t, nil, write+"; CLICK(5, 1", "CLICK(900, 5)", "hm", write, "hm", check, done)
	if b.inputs() != "type готово" || b.status() != verdict.Passed {
		t.Errorf("inputs %q, %v", b.inputs(), b.reason)
	}
	contains(t, b.model.asked[1], "refused and nothing was executed", "truncated")
	contains(t, b.model.asked[2], "out_of_range")
	if b := run(t, nil, "hm"); len(b.model.asked) != maxRefusals+1 {
		t.Errorf("%d requests", len(b.model.asked))
	}
}

func TestZoomAndAsk(t *testing.T) {
	b := run(t, func(b *bench) {
		b.task.Answer = func(_ context.Context, question string) (string, error) { return "второй, не " + question, nil }
	}, "ZOOM(10, 10, 90, 40)", `ASK("первый?")`, done)
	if !slices.Equal(b.model.images, []int{1, 3, 3}) || b.inputs() != "" {
		t.Errorf("images %v, inputs %q", b.model.images, b.inputs())
	}
	contains(t, b.model.asked[1], "enlarged")
	contains(t, b.model.asked[2], "второй, не первый?")
}
