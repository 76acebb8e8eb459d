package parser_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"image"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"oko/parser"
	"oko/scenarios"
)

type corpusCase struct {
	ID, Family, Reply string
	Screen, Sent      [2]int
	Want              []corpusAction
	WantError         string `json:"want_error"`
}

type corpusAction struct {
	Kind, Text, Direction string
	X, Y, X2, Y2          int
	Submit                bool
	Keys                  []string
}

var corpusKinds = map[scenarios.Action]string{
	scenarios.Click: "click", scenarios.DoubleClick: "double_click", scenarios.RightClick: "right_click",
	scenarios.Move: "move", scenarios.LongPress: "long_press", scenarios.Drag: "drag", scenarios.TypeText: "type",
	scenarios.PressKey: "key", scenarios.Scroll: "scroll", scenarios.Wait: "wait",
	scenarios.Done: "done", scenarios.Fail: "fail", scenarios.Ask: "ask",
}

func asCorpusAction(step scenarios.Step) corpusAction {
	action := corpusAction{Kind: corpusKinds[step.Action], Direction: string(step.Direction), Submit: step.Submit}
	if step.At != nil {
		action.X, action.Y = step.At.X, step.At.Y
	}
	if step.To != nil {
		action.X2, action.Y2 = step.To.X, step.To.Y
	}
	if step.Value != nil {
		action.Text = *step.Value
	}
	if step.Key != "" {
		action.Keys = strings.Split(step.Key, "+")
	}
	return action
}

func TestCorpus(t *testing.T) {
	data, err := os.ReadFile("../../shared/corpus/replies/replies.jsonl")
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("the reply corpus is absent")
	} else if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(data) {
		var c corpusCase
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		t.Run(c.ID, func(t *testing.T) {
			reply, err := parser.Parse(c.Reply, parser.Options{
				Family: c.Family, Screen: image.Pt(c.Screen[0], c.Screen[1]), Sent: image.Pt(c.Sent[0], c.Sent[1]),
			})
			if want, _, _ := strings.Cut(c.WantError, ":"); classOf(t, err) != want {
				t.Fatalf("error %v, want %q", err, want)
			}
			var got []corpusAction
			for _, step := range reply.Steps {
				got = append(got, asCorpusAction(step))
			}
			if diff := cmp.Diff(c.Want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

// classOf returns the class of a rejection, or "" for no error.
func classOf(t *testing.T, err error) string {
	t.Helper()
	if err == nil {
		return ""
	}
	var rejection *parser.Error
	if !errors.As(err, &rejection) {
		t.Fatalf("%v is not a *parser.Error", err)
	}
	return string(rejection.Class)
}
