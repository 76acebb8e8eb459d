package config

import (
	"maps"
	"slices"
	"strings"

	"oko/internal/lang"
	"oko/internal/onec"
	"oko/internal/secret"
)

// Base finds a base by name. Only that base's placeholders need to be set.
func (c Config) Base(name string, host onec.Host, vault *secret.Vault) (onec.Base, error) {
	bases := maps.Clone(c.Bases)
	for key, base := range bases {
		if !strings.EqualFold(key, name) {
			continue
		}
		filled, err := secret.FillIn(base, vault.Setting)
		if err != nil {
			return filled, lang.Errorf("%s: base %s: %w", c.Path, key, err)
		}
		bases[key] = filled
	}
	return onec.FindBase(name, bases, c.Databases, host)
}

// Environment returns `env:` as NAME=value pairs. A value that came from a placeholder is hidden.
func (c Config) Environment(vault *secret.Vault) ([]string, error) {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(c.Env)) {
		value, err := vault.Setting(c.Env[name])
		if err != nil {
			return nil, lang.Errorf("%s: env: %w", c.Path, err)
		}
		if value != c.Env[name] {
			vault.Hide(value)
		}
		pairs = append(pairs, name+"="+value)
	}
	return pairs, nil
}
