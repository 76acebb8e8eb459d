package lang

import "testing"

func TestTheLocaleChooses(t *testing.T) {
	for want, env := range map[Language]map[string]string{
		Russian: {"LANG": "ru_RU.UTF-8"}, English: {"LANG": "ru_RU.UTF-8", "LC_ALL": "C"},
	} {
		if got := OfLocale(func(name string) string { return env[name] }); got != want {
			t.Errorf("%v: %q", env, got)
		}
	}
	var l Language
	if l.UnmarshalText([]byte("RU")) != nil || l != Russian || l.UnmarshalText([]byte("de")) == nil {
		t.Errorf("read as %q", l)
	}
}
