package config

import (
	"fmt"
	"strings"
	"testing"
)

const twoProviders = `providers:
  - {model: qwen3-vl-plus, baseUrl: "https://first/v1", apiKey: "${env:KEY}", coordinates: pixels, maxTokens: 7}
  - {model: local, baseUrl: "http://second/v1", family: GLM-V}
`

func TestFlagsBeatTheEnvironmentWhichBeatsTheFile(t *testing.T) {
	const first, second = "qwen3-vl-plus https://first/v1 file-key qwen3-vl pixels 7", "local http://second/v1  glm-v  0"
	for name, c := range map[string]struct {
		file  string
		env   environment
		flags ModelFlags
		want  []string
	}{
		"the file":                 {twoProviders, environment{}, ModelFlags{}, []string{first, second}},
		"a key goes nowhere else":  {twoProviders, environment{"OPENAI_API_KEY": "env-key"}, ModelFlags{}, []string{first, second}},
		"a listed model comes top": {twoProviders, environment{"OPENAI_MODEL": "local"}, ModelFlags{}, []string{second, first}},
		"another model":            {twoProviders, environment{"OPENAI_MODEL": "local"}, ModelFlags{Model: "gemini-3"}, []string{"gemini-3 https://first/v1 file-key gemini  0", second}},
		"an address":               {twoProviders, environment{"OPENAI_BASE_URL": "http://env/v1"}, ModelFlags{}, []string{"qwen3-vl-plus http://env/v1  qwen3-vl pixels 7"}},
		"all three": {
			twoProviders, environment{"OPENAI_BASE_URL": "http://env/v1\n", "OPENAI_MODEL": "local", "OPENAI_API_KEY": "env-key\r\n"},
			ModelFlags{Family: "doubao"}, []string{"local http://env/v1 env-key doubao  0"},
		},
		"a key and a model": {"", environment{"OPENAI_API_KEY": "env-key"}, ModelFlags{Model: "gpt-5"}, []string{"gpt-5 " + openAI + " env-key native  0"}},
	} {
		c.env["KEY"] = "file-key"
		vault := c.env.vault()
		providers, err := mustLoad(t, c.file).Models(c.flags, c.env.get, vault)
		var got []string
		for _, p := range providers {
			got = append(got, fmt.Sprintf("%s %s %s %s %s %d", p.Model, p.BaseURL, p.APIKey, p.Family, p.Coordinates, p.MaxTokens))
			if p.APIKey != "" && vault.Mask(p.APIKey) != "***" {
				t.Errorf("%s: the key %s is not hidden", name, p.APIKey)
			}
		}
		if err != nil || fmt.Sprintf("%q", got) != fmt.Sprintf("%q", c.want) {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
}

func TestUnusableModelSettings(t *testing.T) {
	at := func(address string) environment { return environment{"OPENAI_MODEL": "m", "OPENAI_BASE_URL": address} }
	for _, c := range []struct {
		file   string
		env    environment
		family string
		words  string
	}{
		{"", nil, "", "no model is configured"},
		{"", environment{"OPENAI_API_KEY": "k"}, "", "no model is configured"},
		{"", environment{"OPENAI_MODEL": "m"}, "", "no model is configured"},
		{"", environment{"OPENAI_BASE_URL": "http://h/v1"}, "", "OPENAI_MODEL is not"},
		{"", at("user:тайна@h/v1"), "", "must look like"},
		{"", at("http://h/v1/chat/completions/"), "", "must end before"},
		{"", at("http://h/v1"), "llama", `unknown model family "llama"`},
		{twoProviders, nil, "", "KEY"},
	} {
		_, err := mustLoad(t, c.file).Models(ModelFlags{Family: c.family}, c.env.get, c.env.vault())
		if err == nil || !strings.Contains(err.Error(), c.words) || strings.Contains(err.Error(), "тайна") {
			t.Errorf("%v: error %v, want %q", c.env, err, c.words)
		}
	}
}

func TestStepBackIsOnUnlessTheFileTurnsItOff(t *testing.T) {
	env := environment{"OPENAI_BASE_URL": "http://env/v1", "OPENAI_MODEL": "m"}
	for file, off := range map[string]bool{"": false, "stepBack: true": false, "stepBack: false": true} {
		providers, err := mustLoad(t, file).Models(ModelFlags{}, env.get, env.vault())
		if err != nil || providers[0].NoStepBack != off {
			t.Errorf("%q: %+v, %v", file, providers, err)
		}
	}
}
