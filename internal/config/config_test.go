package config

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"oko/internal/lang"
	"oko/internal/onec"
	"oko/internal/picture"
	"oko/internal/secret"
)

func load(t *testing.T, text string) (Config, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), FileName)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func mustLoad(t *testing.T, text string) Config {
	t.Helper()
	c, err := load(t, text)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

type environment map[string]string

func (e environment) get(name string) string { return e[name] }

func (e environment) vault() *secret.Vault {
	return secret.NewVault(func(name string) (string, bool) {
		value, ok := e[name]
		return value, ok
	})
}

func TestTheTemplateHoldsTheDefaults(t *testing.T) {
	t.Chdir(t.TempDir())
	defaults, err := Load("")
	if err != nil || defaults.Path != "" {
		t.Fatalf("with no file: %+v, %v", defaults, err)
	}
	for _, text := range []string{string(englishTemplate), "", "# nothing\n"} {
		if err := os.WriteFile(FileName, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		c, err := Load("")
		if defaults.Path = FileName; err != nil || fmt.Sprint(c) != fmt.Sprint(defaults) {
			t.Errorf("got %+v, %v; want %+v", c, err, defaults)
		}
	}
	if _, err := Load("absent.yaml"); err == nil || !strings.Contains(err.Error(), "absent.yaml") {
		t.Errorf("a named file that is absent: %v", err)
	}
}

func TestTheTemplatesExamplesWork(t *testing.T) {
	example := regexp.MustCompile(`(?m)^# (  |[a-z][A-Za-z]*:)`)
	c := mustLoad(t, example.ReplaceAllString(string(englishTemplate), "$1"))
	env := environment{"MODEL_KEY": "sk-model", "TRADE_PASSWORD": "тайна"}
	providers, err := c.Models(ModelFlags{}, env.get, env.vault())
	if err != nil || len(providers) != 2 || providers[0].APIKey != "sk-model" || string(providers[0].Body["enable_thinking"]) != "false" {
		t.Errorf("providers %+v, %v", providers, err)
	}
	base, err := c.Base("TRADE", onec.Host{}, env.vault())
	if err != nil || base.Password != "тайна" || base.Server != `srv.example.com\trade_test` || base.Platform != "8.3.27" {
		t.Errorf("base %+v, %v", base, err)
	}
	if c.Waits.Quiet.Duration != 150*time.Millisecond || c.Env["LANG"] == "" || len(c.Tesseract) != 1 {
		t.Errorf("%+v", c)
	}
}

func TestValuesAndPaths(t *testing.T) {
	c := mustLoad(t, "\ufeffscreen: 1920х1080\r\nruns: out\r\nlimits: {steps: 7}\r\nenv: {CODE: 007}\r\n")
	if c.Screen != (picture.Size{X: 1920, Y: 1080}) || c.Limits.Steps != 7 || c.Limits.Time.Duration != 15*time.Minute || c.Env["CODE"] != "007" {
		t.Errorf("%+v", c)
	}
	if want := filepath.Join(filepath.Dir(c.Path), "out"); c.Runs != want {
		t.Errorf("runs go to %s, want %s", c.Runs, want)
	}
}

func TestBadFiles(t *testing.T) {
	const provider = "providers:\n  - model: m\n    baseUrl: http://h/v1\n"
	for text, words := range map[string][]string{
		"sceren: 1280x768\nlimits: {stpes: 1}":  {`:1: unknown field "sceren"; did you mean "screen"`, `:2: unknown field "stpes"`},
		"screen: 50x50":                         {":1:", "is not a size"},
		"limits: {time: 15}":                    {"with a unit"},
		"waits: {busy: -1s}":                    {"not a length of time"},
		"limits: {steps: 0}":                    {"above zero"},
		"limits: {tokens: -1}":                  {"tokens not below"},
		"- screen":                              {":1:"},
		"providers: [{model: m}]":               {"needs a model and a baseUrl"},
		"providers: [{model: m, baseUrl: h:1}]": {"must look like http://"},
		provider + "    family: llama":          {":4: unknown model family", "qwen3-vl"},
		provider + "    coordinates: inches":    {":4: unknown coordinate space"},
		provider + "    maxTokens: -1":          {":4: maxTokens"},
		strings.Repeat("#", maxFileBytes+1):     {"larger than the limit"},
	} {
		_, err := load(t, text)
		for _, word := range words {
			if err == nil || !strings.Contains(err.Error(), word) {
				t.Errorf("%.60q: error %v lacks %q", text, err, word)
			}
		}
	}
}

func TestPlaceholdersAreFilledOnlyWhereUsed(t *testing.T) {
	c := mustLoad(t, "env: {TOKEN: '${env:A}', LANG: ru_RU}\nbases:\n  a: {file: /a, user: u, password: '${env:A}'}\n  b: {file: /b, user: u, password: '${env:B}'}\n")
	vault := environment{"A": "тайна-а"}.vault()
	if pairs, err := c.Environment(vault); err != nil || vault.Mask(strings.Join(pairs, " ")) != "LANG=ru_RU TOKEN=***" || pairs[1] != "TOKEN=тайна-а" {
		t.Errorf("%q, %v", pairs, err)
	}
	if base, err := c.Base("a", onec.Host{}, vault); err != nil || base.Password != "тайна-а" {
		t.Errorf("%+v, %v", base, err)
	}
	if _, err := c.Base("b", onec.Host{}, vault); err == nil || !strings.Contains(err.Error(), "base b: ") {
		t.Errorf("an unset password: %v", err)
	}
}

func TestTheTemplatesDifferOnlyInTheirComments(t *testing.T) {
	setting := regexp.MustCompile(`(?m)^(?:# )?( *(?:- )?[a-zA-Z]+:.*?)(?: +# .*)?$`)
	settings := func(l lang.Language) (found []string) {
		for _, parts := range setting.FindAllStringSubmatch(string(Template(l)), -1) {
			found = append(found, parts[1])
		}
		return found
	}
	if english, russian := settings(lang.English), settings(lang.Russian); len(english) < 40 || !slices.Equal(english, russian) {
		t.Errorf("English has\n%q\nand Russian\n%q", english, russian)
	}
	mustLoad(t, string(Template(lang.Russian)))
}
