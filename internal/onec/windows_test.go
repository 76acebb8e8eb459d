package onec

import (
	"image"
	"path/filepath"
	"testing"
)

func TestCommandLineIsQuotedAs1CReadsIt(t *testing.T) {
	const program = `C:\Program Files\1cv8\8.3.27.2130\bin\1cv8c.exe`
	for want, args := range map[string][]string{
		`ENTERPRISE /F "C:\Базы\Моя база\" /DisableSplash`: {"ENTERPRISE", "/F", `C:\Базы\Моя база\`, "/DisableSplash"},
		`/S"srv-1\trade" /N"Иванов Иван" /Pсекрет1`:        {`/Ssrv-1\trade`, "/NИванов Иван", "/Pсекрет1"},
		`/P"a"" /Execute ""b"`:                                    {`/Pa" /Execute "b`},
		`/IBConnectionString "File=""C:\Bases\My base"";"`:        {"/IBConnectionString", `File="C:\Bases\My base";`},
		`/TestClient -TPort 1538 /C "CodexUITestClient;Job=a-1"`:  {"/TestClient", "-TPort", "1538", "/C", "CodexUITestClient;Job=a-1"},
		`/WA- /AllowExecuteScheduledJobs -Off /Theme "Very Dark"`: {"/WA-", "/AllowExecuteScheduledJobs", "-Off", "/Theme", "Very Dark"},
		`/Pin"1 2" /Out "" ""`:                                    {"/Pin1 2", "/Out", "", ""},
	} {
		got := Plan{secretFlags: []string{"/Pin"}}.CommandLine(append([]string{program}, args...))
		if want = `"` + program + `" ` + want; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestMainWindowIsToldByClassThenBySize(t *testing.T) {
	small, large := image.Pt(600, 400), image.Pt(1400, 900)
	for _, c := range []struct {
		class string
		size  image.Point
		want  bool
	}{
		{"V8TopLevelFrameSDI", small, true}, {"V8TopLevelFrameSDIsec", large, false}, {"V8Window", large, false},
		{"V8Window0.1", large, true}, {"V8Window0.1", small, false}, {"1cv8c", large, true}, {"", small, false},
	} {
		if got := IsMainWindow(c.class, c.size); got != c.want {
			t.Errorf("%q of %v: %v", c.class, c.size, got)
		}
	}
}

func TestOnlyPlatform85StallsWhenHidden(t *testing.T) {
	for folder, want := range map[string]bool{"8.3.27.2130": false, "8.5.1.1302": true, "8.10.0.1": true, "current": false} {
		if got := (Plan{Client: []string{filepath.Join("1cv8", folder, "bin", "1cv8c.exe")}}).StallsWhenHidden(); got != want {
			t.Errorf("%s: %v", folder, got)
		}
	}
}
