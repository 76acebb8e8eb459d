package prompt_test

import (
	"fmt"
	"image"
	"regexp"
	"strings"
	"testing"

	"oko/internal/family"
	"oko/parser"
	"oko/prompt"
)

func build(t *testing.T, r prompt.Request) (text string, images []string, messages []prompt.Message) {
	t.Helper()
	r.Frame, r.Space = []byte("current"), image.Pt(1280, 768)
	messages, err := prompt.Build(r)
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range messages {
		for _, part := range m.Parts {
			if text += part.Text + "\n"; part.PNG != nil {
				images = append(images, string(part.PNG))
			}
		}
	}
	return text, images, messages
}

func historyOf(turns int) *prompt.History {
	var h prompt.History
	for i := 1; i <= turns; i++ {
		h.Add(prompt.Turn{
			Family: "native", Frame: fmt.Appendf(nil, "frame %d", i), Reply: fmt.Sprintf("Action: CLICK(%d, 5)", i),
			Did: "click on «Далее»", Observation: fmt.Sprintf("fact %d. %s", i, strings.Repeat("текст ", 60)), StepBack: map[int]string{1: "the plan"}[i],
		})
	}
	return &h
}

func TestRequestStopsGrowing(t *testing.T) {
	early, _, _ := build(t, prompt.Request{Family: "native", Task: "t", History: historyOf(10)})
	late, images, messages := build(t, prompt.Request{Family: "native", Task: "t", History: historyOf(100)})
	if len(late) > len(early)*5/4 {
		t.Errorf("%d bytes at step 10, %d at step 100", len(early), len(late))
	}
	if got := strings.Join(images, ", "); got != "frame 99, frame 100, current" {
		t.Errorf("images: %s", got)
	}
	for _, want := range []string{"the plan", "88 more came before", "98. click on «Далее» → fact 98", "Observation: fact 100"} {
		if !strings.Contains(late, want) {
			t.Errorf("the request lacks %q", want)
		}
	}
	for i := 1; i < len(messages); i++ {
		if messages[i].Role == messages[i-1].Role {
			t.Errorf("two %s messages in a row", messages[i].Role)
		}
	}
}

func TestOtherFamiliesAndLeanRequestsGetLinesOnly(t *testing.T) {
	for _, r := range []prompt.Request{{Family: "qwen3-vl"}, {Family: "native", Lean: true}} {
		r.History = historyOf(3)
		text, images, _ := build(t, r)
		if len(images) != 1 || strings.Contains(text, "CLICK(3, 5)") || !strings.Contains(text, "Observation: fact 3") {
			t.Errorf("%+v: images %v, text %s", r, images, text)
		}
	}
}

func TestOptionalParts(t *testing.T) {
	plain, _, _ := build(t, prompt.Request{Family: "native", Task: "<b>{{.Task}} & «так»"})
	full, images, _ := build(t, prompt.Request{
		Family: "native", OneC: true, TestClient: true, StepBack: "You are stuck.",
		Zoom: &prompt.Zoom{PNG: []byte("crop"), Area: image.Rect(1, 2, 30, 40)},
	})
	for _, part := range []string{"StepBack:", "SELECT_REFERENCE", "«Еще»", "(1, 2) to (30, 40)"} {
		if strings.Contains(plain, part) || !strings.Contains(full, part) {
			t.Errorf("%q is not optional", part)
		}
	}
	if !strings.Contains(plain, "Task: <b>{{.Task}} & «так»") || strings.Join(images, " ") != "crop current" {
		t.Errorf("images %v, text %s", images, plain)
	}
	if sight, _, _ := build(t, prompt.Request{Family: "native", OneC: true}); strings.Contains(sight, "SELECT_") {
		t.Error("TestClient's verbs are offered without one")
	}
}

func TestWithoutStepBackOnlyItsReasonIsLeft(t *testing.T) {
	mention := regexp.MustCompile(`(?i)step ?back`)
	for _, f := range family.All() {
		text, _, _ := build(t, prompt.Request{Family: string(f), OneC: true, TestClient: true, StepBack: "You are stuck.", NoStepBack: true})
		if mention.MatchString(text) || !strings.Contains(text, "You are stuck.\nThe screen now:") {
			t.Errorf("%s: %s", f, text)
		}
	}
}

// What a prompt teaches, the parser must accept.
func TestEveryVerbTaughtIsParsed(t *testing.T) {
	taught := regexp.MustCompile(`(?m)^(.*[)}]) - `)
	numbers := strings.NewReplacer(`"x1": x1`, `"x1": 10`, `"y1": y1`, `"y1": 10`, `"x2": x2`, `"x2": 90`, `"y2": y2`, `"y2": 90`,
		"x1=x1", "x1=10", "y1=y1", "y1=10", "x2=x2", "x2=90", "y2=y2", "y2=90", "x1, y1, x2, y2", "10, 10, 90, 90")
	for _, f := range family.All() {
		text, _, _ := build(t, prompt.Request{Family: string(f), OneC: true, TestClient: true})
		_, verbs, _ := strings.Cut(text, "Further actions")
		calls := taught.FindAllStringSubmatch(verbs, -1)
		if len(calls) < 12 {
			t.Errorf("%s is taught %d verbs", f, len(calls))
		}
		for _, call := range calls {
			form := map[family.Family]string{
				family.Qwen25VL: "<tool_call>\n%s\n</tool_call>", family.Qwen3VL: "<tool_call>\n%s\n</tool_call>",
				family.GLMV: "<|begin_of_box|>%s<|end_of_box|>", family.Gemini: "```json\n%s\n```",
			}[f]
			if form == "" {
				form = "Action: %s"
			}
			reply := "Thought: next.\n" + fmt.Sprintf(form, numbers.Replace(call[1]))
			if parsed, err := parser.Parse(reply, parser.Options{Family: string(f), Screen: image.Pt(1280, 768), Sent: image.Pt(1280, 768)}); err != nil || len(parsed.Steps) != 1 {
				t.Errorf("%s: %q gave %v, %v", f, reply, parsed.Steps, err)
			}
		}
	}
}
