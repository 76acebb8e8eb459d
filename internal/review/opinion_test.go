package review

import (
	"errors"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"oko/internal/family"
	"oko/internal/findings"
	"oko/internal/model"
	"oko/internal/model/modeltest"
)

func judge(t *testing.T, c Critic, replies ...string) (Judgement, []modeltest.Request, error) {
	t.Helper()
	var turns []modeltest.Turn
	for _, reply := range replies {
		turns = append(turns, modeltest.Say(reply))
	}
	endpoint := modeltest.Start(t, turns...)
	c.Model = model.New([]model.Provider{{BaseURL: endpoint.URL, Model: "m", Family: family.Qwen3VL, Timeout: time.Minute}}, func(string) {})
	j, err := c.Judge(t.Context(), newMock(200).Image, []findings.Finding{{Message: "Known already"}})
	return j, endpoint.Requests(), err
}

func TestOpinionsWeighWhatTheUserSays(t *testing.T) {
	const reply = "```json\n" + `{"answer": {"text": "Да", "box": [0, 0, 500, 500]}, "findings": [
		{"rule": "C4", "message": "a", "severity": "error", "box": {"left": 500, "top": 100, "right": 1000, "bottom": 200}},
		{"rule": "U1", "message": "b", "box": [1, 1, 90, 90]}, {"rule": "U2", "message": "c", "box": [1, 1, 90, 90]}, {"rule": "U9", "message": "d", "box": [1, 1, 90, 90]}]}` + "\n```"
	for strict, want := range map[bool]string{false: "note warning error note warning", true: "note error error note error"} {
		critic := Critic{Checklist: true, Question: "Есть итог?", Strict: strict, Rules: []Rule{{"Первое", findings.Error}, {"Второе", findings.Note}}}
		j, requests, err := judge(t, critic, reply)
		var got []string
		for _, f := range j.Findings {
			if got = append(got, string(f.Severity)); !strings.Contains(f.Message, "opinion") {
				t.Errorf("not marked as an opinion: %q", f.Message)
			}
		}
		if err != nil || strings.Join(got, " ") != want || len(requests) != 1 || j.Findings[1].Box != image.Rect(260, 20, 520, 40) {
			t.Fatalf("strict %t: %+v, %v", strict, j, err)
		}
		for _, part := range []string{"C10.", "U2. Второе", "Есть итог?", "Known already", "1000 at the right"} {
			if !strings.Contains(requests[0].Text, part) {
				t.Errorf("the request lacks %q", part)
			}
		}
	}
}

func TestRepliesAtFault(t *testing.T) {
	const sound = `{"findings": []}`
	for _, box := range []string{`null`, `[5, 5, 5, 5]`, `[900, 0, 100, 50]`, `[0, 0, 3000, 50]`, `"top"`, `[1, 2, 3]`} {
		reply := `{"findings": [{"rule": "C1", "message": "a", "box": ` + box + `}]}`
		if j, requests, err := judge(t, Critic{}, reply); err != nil || j.Findings != nil || len(j.Remarks) != 1 || len(requests) != 2 {
			t.Errorf("%s: %+v, %v", box, j, err)
		}
		if _, _, err := judge(t, Critic{Strict: true}, reply); !errors.As(err, new(*ReplyError)) {
			t.Errorf("%s: a binding opinion was dropped: %v", box, err)
		}
	}
	for _, reply := range []string{"All is well.", "{}", `{"findings": "none"}`} {
		if _, _, err := judge(t, Critic{}, reply); !errors.As(err, new(*ReplyError)) {
			t.Errorf("%s: %v", reply, err)
		}
		if _, requests, err := judge(t, Critic{}, reply, sound); err != nil || !strings.Contains(requests[1].Text, "could not be used") {
			t.Errorf("%s, then a sound one: %v", reply, err)
		}
	}
	if _, _, err := judge(t, Critic{Question: "Что тут?"}, sound); err == nil {
		t.Error("a question went unanswered")
	}
}

func TestASecondReplyTakesNoErrorBack(t *testing.T) {
	const first = `{"findings": [{"rule": "U1", "message": "a", "box": [1, 1, 90, 90]}, {"rule": "C1", "message": "b"}]}`
	for _, second := range []string{`{"findings": []}`, "All is well.", first} {
		j, _, _ := judge(t, Critic{Rules: []Rule{{"Итог виден", findings.Error}}}, first, second)
		if findings.Count(j.Findings, findings.Error) != 1 {
			t.Errorf("after %s: %+v", second, j)
		}
	}
}

func TestLoadRules(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rules.txt")
	load := func(text string) ([]Rule, error) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return LoadRules(path)
	}
	rules, err := load("\uFEFF# Наши правила\r\n\r\n- Ошибка: Итог виден\r\n2. Нет латиницы\r\n")
	if err != nil || len(rules) != 2 || rules[0] != (Rule{"Итог виден", findings.Error}) || rules[1] != (Rule{Text: "Нет латиницы"}) {
		t.Errorf("%+v, %v", rules, err)
	}
	for text, want := range map[string]string{"# none": "holds 0 rules", "a\nerror:": "rules.txt:2"} {
		if _, err := load(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}
