package onec

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"oko/internal/strictyaml"
)

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func withBOM(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }

func inUTF16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(withBOM(text))
	return encoded
}

var waysToSave = map[string]func(string) string{
	"clean": func(text string) string { return text }, "BOM and CRLF": withBOM, "UTF-16LE": inUTF16,
}

func environment(variables map[string]string) LookupEnv {
	return func(name string) (string, bool) {
		value, set := variables[name]
		return value, set
	}
}

func fakeHost(t *testing.T) Host {
	return Host{Home: t.TempDir(), WorkDir: t.TempDir(), GOOS: "linux"}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("the error lacks %q:\n%v", part, err)
		}
	}
}

func wantEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

const infobaseList = `[Тестовые]
Folder=/

[Торговля [демо]]
Connect=File="C:\Базы\A;B ""new""";
Folder=/Тестовые
App=ThickClient
Version=8.3.27
AdditionalParameters=/N"Иванов И. И." /P"" /TESTMANAGER -TPort 1600 /Out "C:\a b.log" /Execute "C:\My tools\x.epf"
[Склад]
connect = Srvr="srv:1641";Ref="stock";Usr="Кладовщик";Pwd="a=b;c";
[Сайт]
Connect=ws="https://web.example.invalid/shop";
App=Auto
[Испорченная]
Connect=File="C:\unclosed;
`

func TestInfobaseListAsPeopleSaveIt(t *testing.T) {
	for way, save := range waysToSave {
		t.Run(way, func(t *testing.T) {
			h := fakeHost(t)
			write(t, filepath.Join(h.Home, ".1C/1cestart/ibases.v8i"), save(infobaseList))
			for name, want := range map[string]Base{
				"Торговля [демо]": {
					File: `C:\Базы\A;B "new"`, Platform: "8.3.27", Client: Thick,
					Args: []string{"/NИванов И. И.", "/Execute", `C:\My tools\x.epf`},
				},
				"склад": {Server: `srv:1641\stock`, User: "Кладовщик", Password: "a=b;c"},
				"Сайт":  {Web: "https://web.example.invalid/shop", Client: Thin},
			} {
				got, err := FindBase(name, nil, "", h)
				if err != nil {
					t.Fatal(err)
				}
				wantEqual(t, got, want)
			}
			for name, parts := range map[string][]string{
				"Тестовые":    {"no base is named"},
				"Испорченная": {"ibases.v8i:15", "unclosed quote"},
				"Склат":       {"oko.yaml", "test-databases.json (absent)", "ibases.v8i", `did you mean "Склад"?`},
				"демо":        {`did you mean "Торговля [демо]"?`},
				" ":           {"empty"},
			} {
				_, err := FindBase(name, nil, "", h)
				wantError(t, err, parts...)
			}
		})
	}
}

func TestSharedListsOnWindows(t *testing.T) {
	user, machine := t.TempDir(), t.TempDir()
	h := Host{GOOS: "windows", LookupEnv: environment(map[string]string{"APPDATA": user, "ALLUSERSPROFILE": machine})}
	shared := filepath.Join(t.TempDir(), "общий список.v8i")
	write(t, filepath.Join(machine, "1C/1CEStart/1cestart.cfg"), inUTF16("UseHWLicenses=1\nCommonInfoBases="+shared+"\n"))
	write(t, filepath.Join(user, "1C/1CEStart/ibases.v8i"), "[Copy]\nConnect=File=\"D:\\a\";\n[Twice]\nConnect=File=\"D:\\b\";\n")

	_, err := FindBase("Copy", nil, "", h)
	wantError(t, err, shared)

	write(t, shared, "<html>\n")
	_, err = FindBase("Copy", nil, "", h)
	wantError(t, err, shared+":1", "damaged")

	write(t, shared, "[Copy]\nConnect=File=\"D:\\a\";\n[Twice]\nConnect=File=\"D:\\c\";\n[Shared]\nConnect=File=\"D:\\d\";\n")
	for name, want := range map[string]string{"Copy": `D:\a`, "Shared": `D:\d`} {
		if got, err := FindBase(name, nil, "", h); err != nil || got.File != want {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
	_, err = FindBase("Twice", nil, "", h)
	wantError(t, err, "2 bases", "ibases.v8i:3", shared+":3")
}

func databasesOn(server string) string {
	return `{"databases": [
{"path": "C:\\projects\\Магазин\\", "Srvr": "` + server + `", "Ref": "shop_test", "User": "tester", "Repository": {"Name": "r"},
 "Bridge": {"AppName": "shop", "BaseUrl": "http://web.example.invalid/hs", "HealthUrl": "x"}},
{"Srvr": "a", "Ref": "twin"}, {"Srvr": "b", "Ref": "TWIN"}, {"Ref": "partial"}]}`
}

func TestDatabasesFile(t *testing.T) {
	for _, save := range waysToSave {
		h := fakeHost(t)
		write(t, filepath.Join(h.WorkDir, "test-databases.json"), save(databasesOn("srv")))
		for _, name := range []string{"SHOP_TEST", "магазин", "shop"} {
			got, err := FindBase(name, nil, "", h)
			if err != nil {
				t.Fatal(err)
			}
			wantEqual(t, got, Base{Server: `srv\shop_test`, User: "tester", Bridge: &Bridge{URL: "http://web.example.invalid/hs"}})
		}
		_, err := FindBase("twin", nil, "", h)
		wantError(t, err, "2 bases")
		_, err = FindBase("partial", nil, "", h)
		wantError(t, err, "test-databases.json:4", `"Srvr"`)
		_, err = FindBase("shop", nil, "missing.json", h)
		wantError(t, err, "missing.json")
		_, err = FindBase("shop", nil, write(t, filepath.Join(h.WorkDir, "cut.json"), save("{\n\"databases\": [")), h)
		wantError(t, err, "cut.json")
	}
}

func TestEachSourceBeatsTheLaterOnes(t *testing.T) {
	h := fakeHost(t)
	explicit, configured := "", map[string]Base{}
	expect := func(server string) {
		t.Helper()
		if got, err := FindBase("shop", configured, explicit, h); err != nil || got.Server != server+`\shop_test` {
			t.Errorf("got %q, %v; want the base on %s", got.Server, err, server)
		}
	}
	write(t, filepath.Join(h.Home, ".1C/1cestart/ibases.v8i"), "[shop]\nConnect=Srvr=list;Ref=shop_test")
	expect("list")
	write(t, filepath.Join(h.WorkDir, "test-databases.json"), databasesOn("work"))
	expect("work")
	write(t, filepath.Join(h.Home, ".codex/1c/local.json"), `{"other": 1, "testDatabasesPath": "mine.json"}`)
	write(t, filepath.Join(h.Home, ".codex/1c/mine.json"), databasesOn("local"))
	expect("local")
	h.LookupEnv = environment(map[string]string{"CODEX_1C_TEST_DATABASES": write(t, filepath.Join(h.Home, "env.json"), databasesOn("env"))})
	expect("env")
	explicit = write(t, filepath.Join(h.Home, "explicit.json"), databasesOn("explicit"))
	expect("explicit")
	configured["shop"] = Base{Server: `configured\shop_test`}
	expect("configured")
}

func TestConfiguredBase(t *testing.T) {
	var bases map[string]Base
	root, problems := strictyaml.Parse("oko.yaml", []byte(`
good: {file: bases/trade, user: Админ, password: 0123, platform: 8.3, temporaryUser: true, bridge: {url: "http://web.example.invalid"}}
bad: {server: hunter2, web: hunter2, client: fat, args: [/TestClient, /C, x], bridge: {url: hunter2}}
`))
	if err := append(problems, root.Decode(&bases)...).Err(); err != nil {
		t.Fatal(err)
	}
	h := fakeHost(t)
	got, err := FindBase("good", bases, "", h)
	if err != nil {
		t.Fatal(err)
	}
	wantEqual(t, got, Base{
		File: filepath.Join(h.WorkDir, "bases/trade"), User: "Админ", Password: "0123", Platform: "8.3",
		TemporaryUser: true, Bridge: &Bridge{URL: "http://web.example.invalid"},
	})
	_, err = FindBase("bad", bases, "", h)
	wantError(t, err, "exactly one", `host\base`, `"web"`, "thin or thick", `"url"`, "remove /TestClient", "remove /C")
	if strings.Contains(err.Error(), "hunter2") {
		t.Errorf("the error repeats a value: %v", err)
	}
}

func TestOnlyTheFirstNamesakesAreListed(t *testing.T) {
	h := fakeHost(t)
	write(t, filepath.Join(h.Home, ".1C/1cestart/ibases.v8i"), strings.Repeat("[trade]\nConnect=File=a\n", 500))
	_, err := FindBase("trade", nil, "", h)
	if err == nil || !strings.HasPrefix(err.Error(), "500 bases") || strings.Count(err.Error(), "ibases.v8i") != 10 {
		t.Errorf("got %.2000v", err)
	}
}

func FuzzInfobaseList(f *testing.F) {
	f.Add(infobaseList, `C:\a;"b"`)
	f.Add("[]\nConnect=ws=http://x\nAdditionalParameters=/P \"\" /N /İ \"", "")
	f.Fuzz(func(t *testing.T, text, folder string) {
		bases, _ := parseInfobaseList("ibases.v8i", text)
		for _, entry := range bases {
			plan, err := entry.base.Plan(Platform{Executable: "1cv8c"}, Run{})
			if err == nil && len(plan.Masked(plan.Client)) != len(plan.Client) {
				t.Errorf("masking changed the number of arguments in %q", plan.Client)
			}
		}
		if folder == "" || strings.Contains(folder, "\n") {
			return
		}
		bases, err := parseInfobaseList("ibases.v8i", "[a]\nConnect=File=\""+strings.ReplaceAll(folder, `"`, `""`)+"\";\r\n")
		if err != nil || len(bases) != 1 || bases[0].base.File != folder {
			t.Errorf("%q came back as %+v, %v", folder, bases, err)
		}
	})
}
