// Package secret fills ${env:NAME} placeholders at the moment of input, and keeps their values, and any
// other registered secret, out of everything that Oko writes or sends to a model.
package secret

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"sync"

	"oko/internal/lang"
)

var (
	placeholder = regexp.MustCompile(`\$\{env:([A-Za-z_][A-Za-z0-9_]*)\}`)
	// opening also finds a malformed placeholder, which would otherwise be typed as it stands.
	opening = regexp.MustCompile(`\$\{env:[^}\s]*\}?`)
)

// Vault knows the secrets of one run. It is safe for concurrent use.
type Vault struct {
	*contents
	// permits, if not nil, says which variables Admit may take.
	permits func(name string) bool
}

type contents struct {
	lookup func(name string) (string, bool)

	mu       sync.RWMutex
	admitted map[string]string
	masks    []mask
}

// NewVault returns a vault that reads variables through lookup.
func NewVault(lookup func(name string) (string, bool)) *Vault {
	return &Vault{contents: &contents{lookup: lookup, admitted: map[string]string{}}}
}

// Limited returns the same vault for texts that are not the user's own: its Admit takes only these variables.
func (v *Vault) Limited(names []string) *Vault {
	return &Vault{contents: v.contents, permits: func(name string) bool { return slices.Contains(names, name) }}
}

// Names lists the variables that a text refers to, each once.
func Names(text string) []string {
	var names []string
	for _, match := range placeholder.FindAllStringSubmatch(text, -1) {
		if !slices.Contains(names, match[1]) {
			names = append(names, match[1])
		}
	}
	return names
}

// NamesIn lists the variables that any text of a value, such as a step, refers to.
func NamesIn(value any) []string {
	written, _ := json.Marshal(value) // plain data; JSON escapes no character of a placeholder
	return Names(string(written))
}

// Admit lets Fill use the variables that the user's own texts refer to, and starts masking their values.
// The error names every one that is not set.
func (v *Vault) Admit(texts ...string) error {
	var problems []error
	for _, text := range texts {
		for _, written := range opening.FindAllString(text, -1) {
			if !placeholder.MatchString(written) {
				problems = append(problems, lang.Errorf("%s is not a placeholder: write ${env:NAME}, with Latin letters, digits and _", written))
			}
		}
		for _, name := range Names(text) {
			if v.permits != nil && !v.permits(name) {
				problems = append(problems, lang.Errorf("${env:%s} is not among the secrets that this caller may use", name))
				continue
			}
			value, set := v.lookup(name)
			if !set {
				problems = append(problems, lang.Errorf("${env:%s}: the environment variable %s is not set", name, name))
				continue
			}
			v.mu.Lock()
			v.admitted[name] = value
			v.mu.Unlock()
			v.register(value, "${env:"+name+"}")
		}
	}
	return errors.Join(problems...)
}

// Fill replaces placeholders with their values, in one pass. A name that was not admitted is an error.
func (v *Vault) Fill(text string) (string, error) {
	v.mu.RLock()
	defer v.mu.RUnlock()
	var err error
	filled := placeholder.ReplaceAllStringFunc(text, func(written string) string {
		value, ok := v.admitted[Names(written)[0]]
		if !ok {
			err = lang.Errorf("%s is not one of this run's placeholders", written)
		}
		return value
	})
	return filled, err
}

// FillIn applies fill to every text of a value, such as a step or a request.
func FillIn[T any](value T, fill func(string) (string, error)) (T, error) {
	written, err := json.Marshal(value)
	problems := []error{err}
	written = mapJSON(written, func(text string) string {
		filled, err := fill(text)
		problems = append(problems, err)
		return filled
	})
	var filled T
	err = json.Unmarshal(written, &filled)
	return filled, errors.Join(append(problems, err)...)
}

// Hide masks values that have no placeholder, such as a key, a password or an address.
func (v *Vault) Hide(values ...string) {
	for _, value := range values {
		v.register(value, "***")
	}
}

// Setting fills the placeholders of a configuration value. Unlike Admit, it does not make the variables
// available to steps, and leaves it to the caller to Hide what is secret.
func (v *Vault) Setting(text string) (string, error) {
	scratch := NewVault(v.lookup)
	if err := scratch.Admit(text); err != nil {
		return "", err
	}
	return scratch.Fill(text)
}
