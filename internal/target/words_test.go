package target

import (
	"os"
	"slices"
	"testing"
)

func TestSplitWords(t *testing.T) {
	cases := map[string][]string{
		" \t":                           nil,
		"  mousepad\t--new  привет.txt": {"mousepad", "--new", "привет.txt"},
		`"my app" 'it is' a"b c"d "" x`: {"my app", "it is", "ab cd", "", "x"},
		`"it's" 'say "hi"'`:             {"it's", `say "hi"`},
		"a; b | c #d $(e) `f` * ~ >g":   {"a;", "b", "|", "c", "#d", "$(e)", "`f`", "*", "~", ">g"},
		`C:\1cv8\bin\1cv8c.exe /Ss\b\`:  {`C:\1cv8\bin\1cv8c.exe`, `/Ss\b\`},
		`/P${env:PASSWORD} 'a\'`:        {"/P${env:PASSWORD}", `a\`},
	}
	if os.PathSeparator == '\\' {
		cases[`"C:\My base\" \\server\share`] = []string{`C:\My base\`, `\\server\share`}
	} else {
		cases[`my\ app "a\"b" \\ \'`] = []string{"my app", `a"b`, `\`, "'"}
	}
	for command, want := range cases {
		if got, err := splitWords(command); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v; want %q", command, got, err, want)
		}
	}
	for _, command := range []string{`app "open`, `it's`} {
		if got, err := splitWords(command); err == nil {
			t.Errorf("%s: an open quote gave %q", command, got)
		}
	}
}
