package lang

import "testing"

func TestTheLocaleChooses(t *testing.T) {
	for want, env := range map[string]map[string]string{
		"шаг 2": {"LANG": "ru_RU.UTF-8"}, "step 2": {"LANG": "ru_RU.UTF-8", "LC_ALL": "C"},
	} {
		if got := OfLocale(func(name string) string { return env[name] }).Sprintf("step %d", "шаг %d", 2); got != want {
			t.Errorf("%v: %q", env, got)
		}
	}
	var l Language
	if l.UnmarshalText([]byte("RU")) != nil || l != Russian || l.UnmarshalText([]byte("de")) == nil {
		t.Errorf("read as %q", l)
	}
}
