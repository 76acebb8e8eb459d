package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"oko/internal/meaning"
)

func loadServer(t *testing.T, section string) (Config, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), FileName)
	if err := os.WriteFile(path, []byte("server: "+section), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestServerDefaults(t *testing.T) {
	c, err := loadServer(t, "{limits: {desktops: 5}, tokens: [{name: a, token: x}, {name: b, token: y, allow: writes, folder: ui}]}")
	if err != nil {
		t.Fatal(err)
	}
	s, dir := c.Server, filepath.Dir(c.Path)
	if a := s.Tokens[0]; a.Allow.Risk != meaning.Harmless || a.Attended || a.Folder != filepath.Join(dir, "oko-scenarios", "a") {
		t.Errorf("a bare token: %+v", a)
	}
	if b := s.Tokens[1]; b.Allow.Risk != meaning.Writes || b.Folder != filepath.Join(dir, "ui") {
		t.Errorf("a token with settings: %+v", b)
	}
	if s.Limits.Desktops != 5 || s.Limits.Queue != defaultServer.Limits.Queue || !strings.HasPrefix(s.Addr, "127.0.0.1:") {
		t.Errorf("%+v", s)
	}
}

func TestServerProblems(t *testing.T) {
	for section, want := range map[string]string{
		"{limits: {queue: 0}}":                                 "above zero",
		"{tls: {cert: a.pem}}":                                 "both cert and key",
		"{targets: {a: {app: x, base: y}}}":                    "needs one of",
		"{targets: {a: {}}}":                                   "needs one of",
		"{tokens: [{name: ../a, token: x}]}":                   "small Latin letters",
		"{tokens: [{name: a}]}":                                "needs its token",
		"{tokens: [{name: stdio, token: x}]}":                  "is taken",
		"{tokens: [{name: a, token: x}, {name: a, token: y}]}": "is taken",
		"{tokens: [{name: a, token: x, allow: all}]}":          "reads, writes or deletes",
		"{tokens: [{name: a, token: x, callback: 'file:/a'}]}": "http or https",
	} {
		if _, err := loadServer(t, section); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", section, err, want)
		}
	}
}
