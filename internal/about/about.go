// Package about says which Oko this is, and which versions of formats it knows.
package about

import (
	"runtime"
	"runtime/debug"
)

// Release is written here, and not taken from a tag, so that it is right however the binary was built.
const Release = "1.0.0"

// The versions of formats.
const (
	// ScenarioFormat is the newest value of a scenario's "oko" field.
	ScenarioFormat = 1
	// ResultsFormat is the "schemaVersion" of worker.json.
	ResultsFormat = 1
	// BridgeContract is the "contractVersion" of CodexTestBridge.
	BridgeContract = 2
)

// Build describes a binary.
type Build struct {
	Release string `json:"release"`
	// Commit is empty if the binary was built outside a checkout, without Git, or with -buildvcs=false.
	Commit string `json:"commit"`
	// Modified is set if the checkout differed from its commit.
	Modified bool   `json:"modified"`
	Go       string `json:"go"`
	System   string `json:"system"`
}

// This describes the running binary.
func This() Build {
	b := Build{Release: Release, Go: runtime.Version(), System: runtime.GOOS + "/" + runtime.GOARCH}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			switch setting.Key {
			case "vcs.revision":
				b.Commit = setting.Value
			case "vcs.modified":
				b.Modified = setting.Value == "true"
			}
		}
	}
	return b
}

// Version is the release and its commit as one semantic version, such as 1.0.0+0123456789ab.modified.
func (b Build) Version() string {
	if b.Commit == "" {
		return b.Release
	}
	version := b.Release + "+" + b.Commit[:min(12, len(b.Commit))]
	if b.Modified {
		version += ".modified"
	}
	return version
}
