package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"image"
	"net/url"
	"slices"
	"strings"

	"oko/internal/family"
	"oko/internal/lang"
	"oko/internal/model"
	"oko/internal/picture"
	"oko/internal/secret"
	"oko/internal/strictyaml"
)

const openAI = "https://api.openai.com/v1"

// ErrNoModel says how to set a model.
var ErrNoModel = lang.Errorf("no model is configured: set OPENAI_MODEL with OPENAI_BASE_URL or OPENAI_API_KEY, " +
	"or list providers in oko.yaml (`oko init` writes one)")

// Provider is an entry under `providers:`.
type Provider struct {
	Model       string                     `json:"model"`
	BaseURL     string                     `json:"baseUrl"`
	APIKey      string                     `json:"apiKey"`
	Family      string                     `json:"family"`
	Coordinates string                     `json:"coordinates"`
	Image       picture.Size               `json:"image"`
	Timeout     Duration                   `json:"timeout"`
	MaxTokens   int                        `json:"maxTokens"`
	Body        map[string]json.RawMessage `json:"body"`
}

func (p Provider) check(node *strictyaml.Node, problems *strictyaml.Problems) {
	if p.Model == "" || p.BaseURL == "" {
		problems.Addf(node, "a provider needs a model and a baseUrl")
	}
	if _, err := parseAddress(p.BaseURL); p.BaseURL != "" && len(secret.Names(p.BaseURL)) == 0 && err != nil {
		problems.Addf(node.Get("baseUrl"), "%v", err)
	}
	if _, err := family.Parse(p.Family); p.Family != "" && err != nil {
		problems.Addf(node.Get("family"), "%v", err)
	}
	if _, err := family.ParseCoordinates(p.Coordinates); p.Coordinates != "" && err != nil {
		problems.Addf(node.Get("coordinates"), "%v", err)
	}
	if p.MaxTokens < 0 {
		problems.Addf(node.Get("maxTokens"), "maxTokens must not be negative")
	}
}

// ModelFlags are the command line's word on the model.
type ModelFlags struct {
	// Model puts the provider that has it first, or else replaces the first one's. Family replaces every provider's.
	Model, Family string
}

// Models returns the providers in order of preference, and hides their keys in the vault. Flags beat the
// environment, which beats the file. A key is only ever sent to the address that it was given with.
func (c Config) Models(flags ModelFlags, getenv func(string) string, vault *secret.Vault) ([]model.Provider, error) {
	listed := slices.Clone(c.Providers)
	name := cmp.Or(flags.Model, getenv("OPENAI_MODEL"))
	address, key := getenv("OPENAI_BASE_URL"), getenv("OPENAI_API_KEY")
	vault.Hide(key)
	named := slices.IndexFunc(listed, func(p Provider) bool { return p.Model == cmp.Or(name, listed[0].Model) })
	switch {
	case address != "" || len(listed) == 0 && key != "" && name != "":
		p := Provider{Model: name}
		if named >= 0 {
			// A provider of the file with that model still says how to talk to it.
			p = listed[named]
		}
		if p.Model == "" {
			return nil, lang.Errorf("no model is configured: OPENAI_BASE_URL is set, but OPENAI_MODEL is not")
		}
		p.BaseURL, p.APIKey = cmp.Or(address, openAI), key
		listed = []Provider{p}
	case len(listed) == 0:
		return nil, ErrNoModel
	case named >= 0:
		listed = slices.Concat(listed[named:named+1], listed[:named], listed[named+1:])
	default:
		listed[0] = Provider{Model: name, BaseURL: listed[0].BaseURL, APIKey: listed[0].APIKey, Timeout: listed[0].Timeout}
	}

	var providers []model.Provider
	var problems []error
	for _, p := range listed {
		p.Family = cmp.Or(flags.Family, p.Family)
		resolved, err := p.resolve(vault)
		if err != nil {
			problems = append(problems, lang.Errorf("model %s: %w", p.Model, err))
		}
		resolved.NoStepBack = !c.StepBack
		providers = append(providers, resolved)
	}
	return providers, errors.Join(problems...)
}

func (p Provider) resolve(vault *secret.Vault) (model.Provider, error) {
	if err := fill(vault, &p.Model, &p.BaseURL, &p.APIKey); err != nil {
		return model.Provider{}, err
	}
	// A key that was pasted or read from a file often ends in a line break.
	p.APIKey, p.BaseURL = strings.TrimSpace(p.APIKey), strings.TrimSpace(p.BaseURL)
	vault.Hide(p.APIKey)
	address, err := parseAddress(p.BaseURL)
	if err != nil {
		return model.Provider{}, err
	}
	password, _ := address.User.Password()
	vault.Hide(password)

	resolved := model.Provider{
		BaseURL: p.BaseURL, APIKey: p.APIKey, Model: p.Model, Family: family.Guess(p.Model),
		Image: image.Point(p.Image), Timeout: p.Timeout.Duration, MaxTokens: p.MaxTokens, Body: p.Body,
	}
	if p.Coordinates != "" {
		resolved.Coordinates, _ = family.ParseCoordinates(p.Coordinates) // checked on loading
	}
	if p.Family != "" {
		resolved.Family, err = family.Parse(p.Family)
	}
	return resolved, err
}

// parseAddress does not quote a wrong address, which may hold a password.
func parseAddress(baseURL string) (*url.URL, error) {
	address, err := url.Parse(strings.TrimSpace(baseURL))
	switch {
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		return nil, lang.Errorf("the base URL (OPENAI_BASE_URL, or baseUrl) must look like http://127.0.0.1:8080/v1")
	case strings.HasSuffix(strings.TrimRight(address.Path, "/"), "/chat/completions"):
		return nil, lang.Errorf("the base URL (OPENAI_BASE_URL, or baseUrl) must end before /chat/completions, which Oko adds")
	}
	return address, nil
}

// fill replaces the placeholders of settings.
func fill(vault *secret.Vault, settings ...*string) error {
	var problems []error
	for _, setting := range settings {
		filled, err := vault.Setting(*setting)
		*setting, problems = filled, append(problems, err)
	}
	return errors.Join(problems...)
}
