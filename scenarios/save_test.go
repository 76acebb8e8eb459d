package scenarios

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"strings"
	"testing"
)

func TestEncodeReadsBackTheSame(t *testing.T) {
	tricky := &Scenario{Oko: 1, Name: "а: б # в", Task: "раз\nдва"}
	for _, text := range []string{
		"000000012", "1 250,50", "no", "null", "~", "1e3", "", " край ", "${env:PASSWORD}", "a, b", "{x}", "*", "'\"", "раз\r\nдва\t", "<b>&", "\u00a0", "\u2028",
	} {
		step := Step{Action: InputText}
		step.Field, step.Value = &Selector{Title: "Поле " + text, Look: Look{Near: text + "!", RowNumber: -1}}, &text
		tricky.Steps = append(tricky.Steps, step)
	}
	for _, path := range []string{"a.yaml", "a.JSON"} {
		for _, file := range []*File{{UI: tricky}, loaded(t, "testdata/every-action.yaml")} {
			file.Path = path
			text, err := file.Encode()
			if err != nil {
				t.Fatal(err)
			}
			again, _ := Parse(path, text)
			same(t, again, file)
		}
	}
}

func TestEncodeIsWhatAPersonWrites(t *testing.T) {
	const text = "oko: 1\nname: Накладная\nsteps:\n  - action: click\n    button: {title: Создать}\n  - action: assertText\n    text: Итого\n    exists: false\n"
	file, _ := Parse("a.yaml", []byte(text))
	if got, err := file.Encode(); string(got) != text || err != nil {
		t.Errorf("%v\n%s", err, got)
	}
	file.UI.Steps[0].Button = nil
	if _, err := file.Encode(); err == nil {
		t.Error("a file that would not load was encoded")
	}
}

func TestWhatOnlyTheScreenTells(t *testing.T) {
	picture := func(side int) string {
		var data bytes.Buffer
		_ = png.Encode(&data, image.NewGray(image.Rect(0, 0, side, side)))
		return base64.StdEncoding.EncodeToString(data.Bytes())
	}
	for step, want := range map[string]string{
		"action: click, button: {title: a, near: b, dialog: c}":                "",
		"action: doubleClick, element: {role: cell, column: a, rowNumber: -1}": "",
		"action: click, button: {picture: " + picture(16) + "}":                "",
		"action: assertField, table: {}, field: {title: a}, expected: b":       "",
		"action: inspectTable, table: {}":                                      `"table" needs`,
		"action: click, button: {near: b}":                                     `"button" needs`,
		"action: click, button: {title: a}, field: {title: b}":                 `would ignore "field"`,
		"action: click, element: {title: a, role: buton}":                      `did you mean "button"`,
		"action: click, button: {title: a, near: b}, via: testclient":          `cannot use "near"`,
		"action: click, button: {title: a, near: b}, formName: c":              `cannot use "near"`,
		"action: assertField, field: {title: a, group: b}, expected: c":        `cannot use "group"`,
		"action: click, button: {picture: AAAA}":                               "not a PNG",
		"action: click, button: {picture: " + picture(MaxPictureSide+1) + "}":  "at most 256",
	} {
		refusal(t, "oko: 1\nsteps: [{"+step+"}]", want)
	}
	if _, err := Parse("a", []byte("steps: [{action: click, button: {title: a, near: b}}]")); err == nil || !strings.Contains(err.Error(), "oko: 1") {
		t.Errorf("in a file of the bridge: %v", err)
	}
}
