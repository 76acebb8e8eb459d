package mcp

import (
	"strings"
	"testing"
)

func TestAWrongLineIsAnsweredAndPassedOver(t *testing.T) {
	const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	var sound, out strings.Builder
	if err := sift(strings.NewReader("garbage\n\n{}\n"+ping+"\r\n"), &sound, &out, 100); err != nil || sound.String() != ping+"\n" {
		t.Errorf("passed on %q, %v", &sound, err)
	}
	if answers := out.String(); strings.Count(answers, "\n") != 2 || !strings.Contains(answers, "-32700") || !strings.Contains(answers, "-32600") {
		t.Errorf("answered %q", answers)
	}
	if err := sift(strings.NewReader(ping), &sound, &out, 10); err == nil || !strings.Contains(err.Error(), "limit of 10 bytes") {
		t.Errorf("a long line: %v", err)
	}
}
