package secret

import (
	"strings"
	"testing"
)

func vaultOf(t *testing.T, env map[string]string) *Vault {
	t.Helper()
	v := NewVault(func(name string) (string, bool) { value, ok := env[name]; return value, ok })
	for name := range env {
		if name == "UNASKED" {
			continue
		}
		if err := v.Admit("${env:" + name + "}"); err != nil {
			t.Fatal(err)
		}
	}
	return v
}

func TestAdmitNamesEveryProblem(t *testing.T) {
	err := vaultOf(t, nil).Admit("${env:A} and ${env:B}", "${env:ПАРОЛЬ}")
	for _, want := range []string{"variable A is not set", "variable B is not set", "${env:ПАРОЛЬ} is not a placeholder"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v lacks %q", err, want)
		}
	}
}

func TestFillUsesOnlyAdmittedNamesOnce(t *testing.T) {
	v := vaultOf(t, map[string]string{"A": "${env:UNASKED}", "UNASKED": "hidden"})
	if got, err := v.Fill("<${env:A}>"); err != nil || got != "<${env:UNASKED}>" {
		t.Errorf("Fill = %q, %v", got, err)
	}
	if got, err := v.Fill("${env:UNASKED}"); err == nil || strings.Contains(got, "hidden") {
		t.Errorf("Fill of an unasked name = %q, %v", got, err)
	}
	if _, err := v.Setting("${env:UNASKED}"); err != nil {
		t.Fatal(err)
	}
	if _, err := v.Fill("${env:UNASKED}"); err == nil {
		t.Error("a setting's variable became available to steps")
	}
}

func TestMask(t *testing.T) {
	v := vaultOf(t, map[string]string{"PASS": "PASS", "QUOTED": `a"b\c d`, "PIN": "12"})
	v.Hide("sk-abc", "sk-abcdef", "")
	for text, want := range map[string]string{
		"${env:PASS} is PASS":  "${env:PASS} is ${env:PASS}",
		"key sk-abcdef, okay":  "key ***, okay",
		`said "a\"b\\c d"`:     `said "${env:QUOTED}"`,
		"?p=a%22b%5Cc+d":       "?p=${env:QUOTED}",
		"12 of 120, Пётр12 12": "${env:PIN} of 120, Пётр12 ${env:PIN}",
	} {
		if got := v.Mask(text); got != want {
			t.Errorf("Mask(%q) = %q, want %q", text, got, want)
		}
	}
	got := string(v.MaskJSON([]byte(`{"PASS" : "\u0050ASS", "n": 12, "list": ["a:", "12"]}`)))
	if want := `{"PASS" : "${env:PASS}", "n": 12, "list": ["a:", "${env:PIN}"]}`; got != want {
		t.Errorf("MaskJSON = %s", got)
	}
}

func TestMaskReading(t *testing.T) {
	v := vaultOf(t, map[string]string{"P": "Пароль-2026", "TOKEN": "ghp9f8e7d6c5b4a3zyxwvutsrqponm"})
	for text, want := range map[string]string{
		"Вход: Naponb-2O26 готов":    "Вход: ${env:P} готов",
		"пароль-2026 и ПАРОЛЬ 2026":  "${env:P} и ${env:P}",
		"Токен ghp9f8e7d6c5b4":       "Токен ${env:TOKEN}",
		"Поступление товаров 2026":   "Поступление товаров 2026",
		"File Edit Search View Help": "File Edit Search View Help",
	} {
		if got := v.MaskReading(text); got != want {
			t.Errorf("MaskReading(%q) = %q, want %q", text, got, want)
		}
	}
}
