package config

import (
	"fmt"
	"slices"
	"strings"
)

// The faults that the base can be started with.
const (
	Moved         = "moved"
	Renamed       = "renamed"
	Scale125      = "scale125"
	Popup         = "popup"
	Slow          = "slow"
	WrongTotal    = "wrong-total"
	LostReference = "lost-reference"
	ErrorOnOpen   = "error-on-open"
	ErrorOnPost   = "error-on-post"
	DeadButton    = "dead-button"
	Clipped       = "clipped"
	Overlap       = "overlap"
	NoLicence     = "no-licence"
	Hang          = "hang"
	Crash         = "crash"
)

// FaultNames lists every fault.
func FaultNames() []string {
	return []string{
		Moved, Renamed, Scale125, Popup, Slow, WrongTotal, LostReference, ErrorOnOpen,
		ErrorOnPost, DeadButton, Clipped, Overlap, NoLicence, Hang, Crash,
	}
}

// Site is where a fault strikes. Only the renamed fault uses the new names.
type Site struct {
	At          string `yaml:"at"`
	Name        string `yaml:"name"`
	Title       string `yaml:"title"`
	ButtonName  string `yaml:"buttonName"`
	ButtonTitle string `yaml:"buttonTitle"`
}

type siteRule struct {
	wants string
	fits  func(t *Type, member string) bool
}

var (
	atObject = siteRule{"a catalogue or a document", func(_ *Type, member string) bool { return member == "" }}
	atField  = fieldRule("a declared field", func(*Field) bool { return true })

	// siteRules holds the faults that need a place; the others affect the whole application.
	siteRules = map[string]siteRule{
		Renamed: atField, Clipped: atField, Overlap: atField,
		ErrorOnOpen: atObject, Hang: atObject, Crash: atObject,
		WrongTotal:    fieldRule("a field with a total", func(f *Field) bool { return f.Total != "" }),
		LostReference: fieldRule("a reference field", (*Field).IsRef),
		ErrorOnPost:   {"a document", func(t *Type, member string) bool { return t.Kind == KindDocument && member == "" }},
		DeadButton:    {"a tabular section", func(t *Type, member string) bool { return t.Table(member) != nil }},
	}
)

func fieldRule(wants string, fits func(*Field) bool) siteRule {
	return siteRule{wants, func(t *Type, member string) bool {
		f := t.Fields.Find(member)
		return f != nil && fits(f)
	}}
}

// Setup is a configuration with the faults that are switched on.
type Setup struct {
	*Config
	Active []string
	Seed   int64
}

// With switches faults on. Each must be known and, if it needs a place, have one.
func (c *Config) With(faults []string, seed int64) (*Setup, error) {
	for _, name := range faults {
		if !slices.Contains(FaultNames(), name) {
			return nil, fmt.Errorf("unknown fault %q; the faults are %s", name, strings.Join(FaultNames(), ", "))
		}
		if rule, needsSite := siteRules[name]; needsSite && c.Faults[name].At == "" {
			return nil, fmt.Errorf("fault %q has no place in this configuration: set faults.%s.at to %s", name, name, rule.wants)
		}
	}
	return &Setup{Config: c, Active: faults, Seed: seed}, nil
}

// Has reports whether a fault is on.
func (s *Setup) Has(fault string) bool { return slices.Contains(s.Active, fault) }

// Strikes reports whether a fault is on and placed at this member of t, or at t itself for "".
func (s *Setup) Strikes(fault string, t *Type, member string) bool {
	site, at := s.Member(s.Faults[fault].At)
	return s.Has(fault) && site == t && strings.EqualFold(at, member)
}
