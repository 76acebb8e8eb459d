package strictyaml

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

type Login struct {
	User     string `json:"user"`
	Password string `json:"password,omitempty"`
}

type settings struct {
	Login
	Port    uint16           `json:"port"`
	Tries   int              `json:"tries"`
	Wait    float64          `json:"wait"`
	Hidden  *bool            `json:"hidden"`
	Tags    []string         `json:"tags"`
	Bases   map[string]Login `json:"bases"`
	Address *netip.Addr      `json:"address"`
	Raw     json.RawMessage  `json:"raw"`
}

func decoded(t *testing.T, text string) settings {
	t.Helper()
	var got settings
	if err := decodeText("f.yaml", []byte(text), &got); err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return got
}

func decodeText(file string, text []byte, into any) error {
	root, problems := Parse(file, text)
	if root != nil {
		problems = append(problems, root.Decode(into)...)
	}
	return problems.Err()
}

func TestDecode(t *testing.T) {
	got := decoded(t, `---
user: Иванов
password:
port: 1538
tries: 2.0
wait: 0.5
hidden: False
tags: [a, 2]
address: 127.0.0.1
bases:
  shop: &shop {user: a, password: b}
  copy: {<<: *shop, user: c}
raw: {z: 12345678901234567890.10, code: 000000012, on: True, none: null, list: ["1", 1]}
---
`)
	want := settings{
		Login: Login{User: "Иванов"}, Port: 1538, Tries: 2, Wait: 0.5, Hidden: new(false), Tags: []string{"a", "2"},
		Address: new(netip.MustParseAddr("127.0.0.1")),
		Bases:   map[string]Login{"shop": {"a", "b"}, "copy": {"c", "b"}},
		Raw:     json.RawMessage(`{"z":12345678901234567890.10,"code":"000000012","on":true,"none":null,"list":["1",1]}`),
	}
	if diff := cmp.Diff(want, got, cmp.Comparer(func(a, b netip.Addr) bool { return a == b })); diff != "" {
		t.Error(diff)
	}
}

func TestScalarsStayAsWritten(t *testing.T) {
	for _, text := range []string{"000000012", "1 250,50", "1.50", "no", "True", "2026-01-31", "0x1F", "1e3", "12:30", "${env:A}"} {
		if got := decoded(t, "user: "+text+"\r\n").User; got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestJSONThatYAMLRefuses(t *testing.T) {
	long := strings.Repeat("k", 2000)
	got := decoded(t, "\t{\n\t\"user\"\n\t:\"a\\/b \\ud83d\\ude42 \u007f\u0085\",\"password\":1.50,\"bases\":{\""+long+"\":{}}}")
	if _, ok := got.Bases[long]; !ok || got.User != "a/b 🙂 \u007f\u0085" || got.Password != "1.50" {
		t.Errorf("got %+v", got)
	}
}

func TestEmptyTextKeepsDefaults(t *testing.T) {
	for _, text := range []string{"", " \n\t", "# nothing\n", "---\n"} {
		got := settings{Tries: 3}
		if err := decodeText("f.yaml", []byte(text), &got); err != nil || got.Tries != 3 {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
}

func TestAllProblemsAtOnce(t *testing.T) {
	want := `f:2: unknown field "pasword"; did you mean "password"?
f:3: "port" must be a whole number within range
f:4: "hidden" must be true or false
f:5: "tags" must be a list
f:6: "port" is given twice; the first is on line 3
f:7: unknown field "colour"`
	for _, text := range []string{
		"# settings\npasword: x\nport: 70000\nhidden: yes\ntags: a\nport: 1\ncolour:\n  - red",
		"{\r\n\"pasword\": 1,\r\n\"port\": 1.5,\n\"hidden\": 1,\n\"tags\": {},\n\"port\": 1,\n\"colour\":\n[]}",
	} {
		if problems, _ := errors.AsType[Problems](decodeText("f", []byte(text), new(settings))); problems.Error() != want {
			t.Errorf("got\n%v\nwant\n%v", problems, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	laughs := "raw:\n  a0: &a0 [x, x]\n"
	for i := 1; i < 40; i++ {
		laughs += fmt.Sprintf("  a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
	}
	deep := strings.Repeat("[", MaxDepth) + strings.Repeat("]", MaxDepth)
	for _, test := range []struct{ file, text, want string }{
		{"f.yaml", "user: a\n---\nuser: b", "f.yaml:2: a second YAML document"},
		{"f.yaml", "user: a\n  port: 1", "f.yaml:2: invalid YAML"},
		{"f.yaml", "user: a\nport: \x01", "f.yaml:2: invalid YAML"},
		{"f.yaml", "tags:\n  - a\n  -\n", `f.yaml:3: an item of "tags" is empty`},
		{"f.yaml", "address: nowhere", `f.yaml:1: "address": `},
		{"f.yaml", "raw: {sum: 1 250,50}", "text with a comma in quotes"},
		{"f.yaml", "user: ! a", "tags are not supported"},
		{"f.yaml", "<<: a", "merges mappings only"},
		{"f.yaml", "raw: " + deep, "limit of 64 levels"},
		{"f.yaml", "raw: &a [*a, *a]", "limit of 64 levels"},
		{"f.yaml", laughs, "aliases expand beyond"},
		{"f.yaml", "user: &a " + strings.Repeat("x", 1<<16) + "\ntags: [" + strings.Repeat("*a,", 65) + "]", "aliases expand beyond"},
		{"f.json", `{"raw": ` + deep + "}", "limit of 64 levels"},
		{"f.json", "{\n\"user\": \"a\",\n}", "f.json:3: invalid JSON"},
		{"f.json", "{\n\"user\": \"a\"", "f.json:2: invalid JSON"},
	} {
		if err := decodeText(test.file, []byte(test.text), new(settings)); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.40q: got %v, want %q", test.text, err, test.want)
		}
	}
}

func TestValuesAreNotEchoed(t *testing.T) {
	for _, text := range []string{
		"port: s3cret", "hidden: s3cret", "bases: s3cret", "s3cret", "password: *s3cret", "password: !s3cret",
		"password: !!int s3cret", "password: @s3cret", "password: {s3cret}", "password: [s3cret]", `password: "s3cret`,
		"{password:s3cret}", "{password: a,s3cret}", "password: a\npassword: s3cret",
	} {
		if err := decodeText("f.yaml", []byte(text), new(settings)); err == nil || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestDidYouMean(t *testing.T) {
	known := []string{"click", "at", "assertField", "assertHtml"}
	for written, want := range map[string]string{"clikc": "click", "сlick": "click", "ASSERTFIELD": "assertField", "x": "", "open": "", "": ""} {
		if want != "" {
			want = fmt.Sprintf("; did you mean %q?", want)
		}
		if got := DidYouMean(written, known).String(); got != want {
			t.Errorf("%q: got %q, want %q", written, got, want)
		}
	}
}
