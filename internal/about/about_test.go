package about

import "testing"

func TestVersion(t *testing.T) {
	const commit = "0123456789abcdef0123456789abcdef01234567"
	for want, build := range map[string]Build{
		"1.2.3":                       {Release: "1.2.3"},
		"1.2.3+0123456789ab":          {Release: "1.2.3", Commit: commit},
		"1.2.3+0123456789ab.modified": {Release: "1.2.3", Commit: commit, Modified: true},
		"1.2.3+42":                    {Release: "1.2.3", Commit: "42"},
	} {
		if got := build.Version(); got != want {
			t.Errorf("%+v is %s, want %s", build, got, want)
		}
	}
}
