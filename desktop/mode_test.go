package desktop

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

func TestModeIsReadAndChecked(t *testing.T) {
	var m Mode
	if m != Hidden || m.Check() != nil || m.UnmarshalText([]byte("current")) != nil || m != Current {
		t.Errorf("the mode is %v", m)
	}
	if err := m.UnmarshalText([]byte("Current")); err == nil || !strings.Contains(err.Error(), "hidden or current") {
		t.Error(err)
	}
	if _, err := Start(t.Context(), Options{Mode: 2}); err == nil {
		t.Error("an unknown mode starts")
	}
	if err := Current.Check(); (err == nil) != (runtime.GOOS == "windows") {
		t.Errorf("current on %s: %v", runtime.GOOS, err)
	}
}

// Under Wine real input reaches a hidden desktop, so no test there would notice it being used.
func TestOnlyTheCurrentDesktopTouchesTheUsers(t *testing.T) {
	never := regexp.MustCompile(`(?i:SwitchDesktop|SetCursorPos|Clipboard\w*|keybd_event|mouse_event)\(`)
	users := regexp.MustCompile(`\b(Real[A-Z]\w+|[sS]endInput|[GS]etForegroundWindow|screenshot\.\w+|GetDC)\(`)
	own, _ := filepath.Glob("*_windows.go")
	calls, _ := filepath.Glob("../internal/*/*_windows.go")
	uses := 0
	for _, file := range append(own, calls...) {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		name := filepath.Base(file)
		allowed := strings.HasPrefix(name, "current_") || name == "real_windows.go" || strings.HasSuffix(name, "syscall_windows.go")
		uses += len(users.FindAll(source, -1))
		if never.Match(source) || !allowed && users.Match(source) {
			t.Errorf("%s calls %s%s", file, never.Find(source), users.Find(source))
		}
	}
	if uses == 0 {
		t.Error("the check finds no real input even where it belongs")
	}
}
