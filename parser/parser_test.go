package parser_test

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"oko/internal/family"
	"oko/parser"
	"oko/scenarios"
)

func TestProse(t *testing.T) {
	for _, c := range []struct{ family, reply, stepBack, thought string }{
		{"native", "<think>x</think>**StepBack:** Цель.\r\nСостояние.\r\n**Thought:** Жму.\r\nAction:\r\n```\r\nWAIT()\r\n```", "Цель.\nСостояние.", "Жму."},
		{"native", "Thought: It loads. Action: WAIT()\nObservation: invented", "", "It loads."},
		{"doubao", "Reflection: No.\nAction_Summary: Wait.\nAction: wait()", "", "No.\nWait."},
		{"qwen3-vl", "x\n</think>\nThought: Slow.\nAction: Wait a bit.\n" + computerUse(`"action": "wait"`), "", "Slow.\nWait a bit."},
		{"glm-v", "<answer>Жду. " + boxed("WAIT()") + "\nMemory:\n[1]</answer>", "", "Жду."},
		{"gemini", "Step back: Goal.\nThought: There.\n```json\n{\"point\": [1, 2]}\n```", "Goal.", "There."},
	} {
		got, err := parser.Parse(c.reply, oneToOne(c.family))
		if err != nil || got.StepBack != c.stepBack || got.Thought != c.thought {
			t.Errorf("%q: StepBack %q, Thought %q, error %v", c.reply, got.StepBack, got.Thought, err)
		}
	}
}

func TestSpaceAndPointer(t *testing.T) {
	o := parser.Options{Family: "qwen3-vl", Screen: image.Pt(2000, 1000), Sent: image.Pt(500, 250), Pointer: &scenarios.Point{X: 7, Y: 8}}
	reply := "ZOOM(0, 0, 100, 100)\n" + computerUse(`"action": "left_click_drag", "coordinate": [250, 250]`)
	if got, want := outcome(t, reply, o), "zoom at=0,0 to=200,100; drag at=7,8 to=500,250"; got != want {
		t.Errorf("on the grid: %s, want %s", got, want)
	}
	o.Space = o.Sent
	if got, want := outcome(t, reply, o), "zoom at=0,0 to=400,400; drag at=7,8 to=1000,999"; got != want {
		t.Errorf("in pixels: %s, want %s", got, want)
	}
}

func TestBadOptionsAreNotTheModelsFault(t *testing.T) {
	for cause, spoil := range map[string]func(*parser.Options){
		"family":  func(o *parser.Options) { o.Family = "llava" },
		"screen":  func(o *parser.Options) { o.Screen.X = 0 },
		"sent":    func(o *parser.Options) { o.Sent.Y = -1 },
		"space":   func(o *parser.Options) { o.Space.X = 0 },
		"pointer": func(o *parser.Options) { o.Pointer = &scenarios.Point{X: 1000} },
	} {
		o := oneToOne("native")
		spoil(&o)
		_, err := parser.Parse("Action: WAIT()", o)
		if err == nil || errors.As(err, new(*parser.Error)) || !strings.Contains(err.Error(), cause) {
			t.Errorf("a bad %s gave %v", cause, err)
		}
	}
}

func TestErrorsSayWhatIsValid(t *testing.T) {
	for reply, want := range map[string]string{
		"Action: CLICK(1, 2000)":   "y from 0 to 1000",
		"Action: SHAKE()":          "double_click",
		"Action: DRAG(1)":          "DRAG(x1, y1, x2, y2)",
		"Action: KEY_PRESS(hyper)": "pagedown",
		"Hello.":                   "Action: CLICK(x, y)",
		strings.Repeat(" ", parser.MaxReplyBytes+1): "too_large: the reply has 262145 bytes and the limit is 262144",
	} {
		if _, err := parser.Parse(reply, oneToOne("native")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gave %v, want %q in it", reply, err, want)
		}
	}
}

func TestTypedTextArrivesUnchanged(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	syntax := rapid.SampledFrom([]string{
		"\n", "\t", "\r", " ", `\`, `\n`, `"`, "'", "')", "', a='", "(", ")", "）", "，", "```", "**", "[EOS]", "\nAction: DONE()\n",
		"\nObservation:", "\nMemory:", "<think>", "\n</think>\n", "</tool_call>", "<|end_of_box|>", "<point>1 2</point>", "${env:A}",
	})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.OneOf(syntax, rapid.String())).Draw(t, "parts"), "") + "."
		submit := rapid.Bool().Draw(t, "submit")
		written := text
		if submit {
			written += "\n"
		}
		escaped := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "'", `\'`).Replace(written)
		inJSON, _ := json.Marshal(written)
		for _, e := range [][2]string{
			{"native", `Action: TYPE("` + escaped + `")`},
			{"native", "Action: TYPE('" + strings.ReplaceAll(escaped, "\n", `\n`) + "')"},
			{"ui-tars-1.5", "Thought: Ввожу. Action: type(content='" + escaped + "')"},
			{"doubao", "<seed:tool_call><function=type><parameter=content>\n" + written + "\n</parameter></function></seed:tool_call>"},
			{"qwen3-vl", computerUse(`"action": "type", "text": ` + string(inJSON))},
			{"glm-v", boxed("type(content='" + escaped + "')")},
			{"glm-v", "type(content='" + escaped + "')"},
			{"gemini", function("type", `"text": `+string(inJSON))},
		} {
			got, err := parser.Parse(e[1], oneToOne(e[0]))
			if err != nil || len(got.Steps) != 1 || *got.Steps[0].Value != text || got.Steps[0].Submit != submit {
				t.Fatalf("%s: %q gave %+v, %v", e[0], e[1], got, err)
			}
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, e := range slices.Concat(nativeVerbs, markers, reasoning, uiTARS, qwen, glm, gemini, everyFamily) {
		f.Add(e.reply)
	}
	screen := image.Rect(0, 0, 1366, 768)
	f.Fuzz(func(t *testing.T, reply string) {
		for _, name := range family.All() {
			got, err := parser.Parse(reply, parser.Options{Family: string(name), Screen: screen.Max, Sent: image.Pt(1280, 720)})
			if classOf(t, err) != "" {
				if len(got.Steps) > 0 || utf8.RuneCountInString(err.Error()) >= 1000 {
					t.Fatalf("%s: steps %v with the error %v", name, got.Steps, err)
				}
			} else if problem := checkSteps(got.Steps, screen); problem != "" {
				t.Fatalf("%s: %s in %+v", name, problem, got.Steps)
			}
		}
	})
}

func checkSteps(steps []scenarios.Step, screen image.Rectangle) string {
	if len(steps) == 0 || len(steps) > parser.MaxSteps {
		return "a wrong number of steps"
	}
	off := func(p *scenarios.Point) bool { return p != nil && !image.Pt(p.X, p.Y).In(screen) }
	for i, step := range steps {
		keys, _ := scenarios.ParseChord(step.Key)
		switch {
		case off(step.At), off(step.To):
			return "a point off the screen"
		case step.Notches < 0, step.Notches > 30, !(step.Seconds >= 0 && step.Seconds <= 60):
			return "an amount out of bounds"
		case strings.Join(keys, "+") != step.Key:
			return "a chord that is not canonical"
		case i < len(steps)-1 && slices.Contains([]scenarios.Action{scenarios.Done, scenarios.Fail, scenarios.Ask}, step.Action):
			return "a step after the end"
		}
	}
	return ""
}

// BenchmarkRepetition shows that the time is linear: each pattern runs at about the same MB/s at both sizes.
func BenchmarkRepetition(b *testing.B) {
	for i, pattern := range []string{
		"a ", "\n", "x<answer>", `x {"a":`, "x Action: type(content='a' ", "x Action: f(a,", "x Action: f((", "x Action: TYPE(",
		"x key(a='", "INSPECT();", "</think>\n", "x <tool_call> ", `{"name":"inspect"}`, boxed("[1,2]"), "x Action:*", "x [ ",
	} {
		for _, size := range []int{parser.MaxReplyBytes / 8, parser.MaxReplyBytes} {
			reply := strings.Repeat(pattern, size/len(pattern))
			b.Run(fmt.Sprintf("%d/%dKiB", i, size>>10), func(b *testing.B) {
				b.SetBytes(4 * int64(len(reply)))
				for b.Loop() {
					for _, name := range []string{"native", "doubao", "glm-v", "gemini"} {
						_, _ = parser.Parse(reply, oneToOne(name))
					}
				}
			})
		}
	}
}
