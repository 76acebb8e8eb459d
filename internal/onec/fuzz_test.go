package onec

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzInfobaseLogin requires that an entry of ibases.v8i is found in every encoding and read as it was written,
// and that no report would show its password.
func FuzzInfobaseLogin(f *testing.F) {
	f.Add("Торговля", "Иванов И.", `п;а"р=оль`, uint8(0))
	f.Add("a]=[b", `";Pwd="`, "/N", uint8(1))
	f.Add("İ", "-", ` \`, uint8(2))
	f.Fuzz(func(t *testing.T, name, user, password string, way uint8) {
		if all := name + "." + user + "." + password; !utf8.ValidString(all) || strings.ContainsAny(all, "\n\x00") || strings.TrimSpace(name) == "" || user == "" {
			t.Skip("the launcher writes no such entry")
		}
		const mark = "s3cret"
		if strings.Contains(name+user, mark) {
			t.Skip("the mark is the password's alone")
		}
		password += mark
		quoted := func(text string) string { return `"` + strings.ReplaceAll(text, `"`, `""`) + `"` }
		list := "[" + name + "]\r\nConnect=Srvr=\"srv\";Ref=\"trade\";Usr=" + quoted(user) + ";Pwd=" + quoted(password) + ";\r\n"
		h := fakeHost(t)
		write(t, filepath.Join(h.Home, ".1C/1cestart/ibases.v8i"), waysToSave[slices.Sorted(maps.Keys(waysToSave))[int(way)%len(waysToSave)]](list))
		base, err := FindBase(strings.TrimSpace(name), nil, "", h)
		if err != nil || base.Server != `srv\trade` || base.User != user || base.Password != password {
			t.Fatalf("%q came back as %+v, %v", list, base, err)
		}
		plan, err := base.Plan(Platform{Executable: "1cv8c"}, testRun)
		shown := strings.Join(plan.Masked(plan.Client), " ")
		if err != nil {
			shown = err.Error()
		} else if !slices.Contains(plan.Secrets, password) {
			t.Errorf("%q is not among the secrets %q", password, plan.Secrets)
		}
		if strings.Contains(shown, mark) {
			t.Errorf("the password shows in %q", shown)
		}
	})
}

// FuzzDamagedInfobaseList requires that no error about a list quotes a password, whatever stands around it.
func FuzzDamagedInfobaseList(f *testing.F) {
	f.Add("[a]\nConnect=File=\"x\";Pwd=\"", "\";\n")
	f.Add("[a]\nConnect=ws=\"http://u:", "@host\"\nAdditionalParameters=/TestClient")
	f.Add("[a]\nConnect=File=x\nAdditionalParameters=/N u /P \"", "")
	f.Add("Pwd=", "")
	f.Fuzz(func(t *testing.T, before, after string) {
		const mark = "s3cret"
		bases, err := parseInfobaseList("ibases.v8i", before+mark+after)
		problems := []error{err}
		for _, entry := range bases {
			problems = append(problems, entry.err)
		}
		for _, problem := range problems {
			if problem != nil && strings.Contains(problem.Error(), mark) {
				t.Errorf("an error quotes the list: %v", problem)
			}
		}
	})
}
