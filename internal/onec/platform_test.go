package onec

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestFindPlatformOnLinux(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs executable bits and links")
	}
	h := fakeHost(t)
	at := func(path string) string { return filepath.Join(h.WorkDir, path) }
	h.InstallRoots = []string{at("old"), at("opt"), at("absent")}
	for _, path := range []string{
		"opt/x86_64/8.3.9.2233/1cv8c", "opt/x86_64/8.3.27.999/1cv8c", "opt/x86_64/8.3.27.2130/1cv8c", "opt/x86_64/8.3.27.2130/1cv8",
		"opt/8.3.2.1/1cv8", "opt/x86_64/8.5.1.1/1cv8s", "opt/common/1cestart", "old/1cv8c",
	} {
		write(t, at(path), "")
	}
	if err := os.Symlink(at("opt/x86_64/8.3.9.2233"), at("current")); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ wanted, client, path, version string }{
		{"", "", "opt/x86_64/8.3.27.2130/1cv8c", "8.3.27.2130"},
		{"8.3", Thick, "opt/x86_64/8.3.27.2130/1cv8", "8.3.27.2130"},
		{"8.3.27.999", Thin, "opt/x86_64/8.3.27.999/1cv8c", "8.3.27.999"},
		{"8.3.2", "", "opt/8.3.2.1/1cv8", "8.3.2.1"},
		{"opt", "", "opt/x86_64/8.3.27.2130/1cv8c", "8.3.27.2130"},
		{"current", "", "current/1cv8c", "8.3.9.2233"},
		{at("old/1cv8c"), "", "old/1cv8c", ""},
	} {
		got, err := FindPlatform(c.wanted, c.client, h)
		if want := (Platform{at(c.path), c.version}); err != nil || got != want {
			t.Errorf("%q %q: got %v, %v; want %v", c.wanted, c.client, got, err, want)
		}
	}
	for _, c := range []struct{ wanted, client, message string }{
		{"8.5", "", "found 8.3.27.2130, 8.3.27.999, 8.3.9.2233, 8.3.2.1"},
		{"8.3.2", Thin, "no 1cv8c of version 8.3.2"},
		{"opt/common/1cestart", "", "launcher"},
		{"opt/common", "", "was not found"},
		{"8.3.x", "", "does not exist"},
		{"", "fat", "thin or thick"},
	} {
		_, err := FindPlatform(c.wanted, c.client, h)
		wantError(t, err, c.message)
	}
}

func TestFindPlatformOnWindows(t *testing.T) {
	drive := t.TempDir()
	at := func(path string) string { return filepath.Join(drive, path) }
	h := Host{GOOS: "windows", LookupEnv: environment(map[string]string{
		"ProgramFiles": at("64"), "ProgramFiles(x86)": at("32"), "LOCALAPPDATA": at("local"), "APPDATA": at("roaming"),
	})}
	h.InstallRoots = h.usualInstallRoots()
	_, err := FindPlatform("", "", h)
	wantError(t, err, "was not found", at("64/1cv8"))

	write(t, at("roaming/1C/1CEStart/1cestart.cfg"), inUTF16("InstalledLocation="+at("64/1cv8")+"\nInstalledLocation="+at("Мои программы")+"\n"))
	write(t, at("32/1cv8/8.3.25.1/bin/1cv8c.exe"), "")
	want := map[string]string{
		"8.3.25": write(t, at("64/1cv8/8.3.25.1/bin/1cv8c.exe"), ""),
		"8.3.24": write(t, at("local/Programs/1cv8_x64/8.3.24.1/bin/1cv8c.exe"), ""),
		"":       write(t, at("Мои программы/8.5.1.1302/bin/1cv8c.exe"), ""),

		at("32/1cv8/8.3.25.1"): at("32/1cv8/8.3.25.1/bin/1cv8c.exe"),
	}
	for wanted, path := range want {
		if got, err := FindPlatform(wanted, "", h); err != nil || got.Executable != path || got.Version == "" {
			t.Errorf("%q: got %v, %v; want %s", wanted, got, err, path)
		}
	}
}
