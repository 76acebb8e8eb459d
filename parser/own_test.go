package parser_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"oko/internal/family"
)

// ownCall is one of Oko's verbs, with its arguments as name and value in turn.
type ownCall struct {
	verb string
	args []string
	want string
}

var ownCalls = []ownCall{
	{"assert_text", []string{"text", "Проведен (1)"}, "assertText text=Проведен (1)"},
	{"assert_text", []string{"text", " "}, "bad_arguments"},
	{"zoom", []string{"x1", "30", "y1", "20", "x2", "10", "y2", "40"}, "zoom at=10,20 to=30,40"},
	{"zoom", []string{"start_box", "[10, 20, 30, 40]"}, "zoom at=10,20 to=30,40"},
	{"zoom", []string{"box", "[10, 20, 10, 40]"}, "bad_arguments"},
	{"zoom", []string{"coordinate", "[10, 20, 30, 4000]"}, "out_of_range"},
	{"select_reference", []string{"field", "Склад:", "value", "Главный"}, "selectReference field=map[title:Склад] value=Главный"},
	{"select_reference", []string{"field", ":", "value", "Главный"}, "bad_arguments"},
	{"assert_field", []string{"field", "Склад", "expected", ""}, "assertField field=map[title:Склад] expected="},
	{"assert_field", []string{"field", "Склад"}, "bad_arguments"},
	{"inspect", nil, "inspectUi"},
	{"open", []string{"link", "e1cib/list/Справочник.Склады"}, "openNavigationLink link=e1cib/list/Справочник.Склады targetForm=map[]"},
	{"open", []string{"link", "file:///e1cib/a"}, "bad_arguments"},
	{"close_form", nil, "closeForm onPrompt=discard"},
	{"set_cell", []string{"column", "Цена", "value", "10,50"}, "inputTableCell field=map[title:Цена] table=map[] value=10,50"},
	{"select_cell", []string{"column", "Товар", "value", "Чай", "table", "Товары"}, "selectReference field=map[title:Товар] table=map[title:Товары] value=Чай"},
	{"assert_cell", []string{"column", "Цена", "expected", "5"}, "assertField field=map[title:Цена] table=map[] expected=5"},
	{"select_row", []string{"column", "Товар", "text", "Чай"}, "selectTableRow table=map[] row=map[Товар:Чай] select=false"},
	{"assert_row", []string{"column", "Товар", "text", "Чай", "table", "Товары"}, "assertTableRow table=map[title:Товары] row=map[Товар:Чай]"},
	{"assert_row", []string{"column", "Товар", "text", ""}, "bad_arguments"},
	{"fail", []string{"text", "нет прав"}, "fail text=нет прав"},
	{"ask", []string{"text", "Кто?"}, "ask text=Кто?"},
	{"done", nil, "done"},
}

// spellings writes the call in each form that a family accepts.
func (c ownCall) spellings(f family.Family) []string {
	var placed, named, members []string
	var elements string
	for i := 0; i < len(c.args); i += 2 {
		name, value := c.args[i], c.args[i+1]
		quoted, _ := json.Marshal(value)
		placed = append(placed, string(quoted))
		named = append(named, name+"='"+value+"'")
		members = append(members, `"`+name+`": `+string(quoted))
		elements += "<parameter=" + name + ">" + value + "</parameter>"
	}
	upper := strings.ToUpper(c.verb) + "(" + strings.Join(placed, ", ") + ")"
	lower := c.verb + "(" + strings.Join(named, ", ") + ")"
	forms := []string{
		"Action: " + upper, "Action: " + lower,
		computerUse(strings.Join(append(members, `"action": "`+c.verb+`"`), ", ")),
		function(c.verb, strings.Join(members, ", ")),
		"<seed:tool_call><function=" + c.verb + ">" + elements + "</function></seed:tool_call>",
		"<tool_call><function=computer_use><parameter=action>" + c.verb + "</parameter>" + elements + "</function></tool_call>",
	}
	if !slices.Contains([]string{"done", "fail", "ask"}, c.verb) {
		forms = append(forms, upper, lower)
	}
	if f == family.GLMV {
		forms = append(forms, boxed(upper), boxed(lower))
	}
	return forms
}

// clicks holds a click at (1, 2) in each family's own form.
var clicks = map[family.Family]string{
	family.Native:   "Action: CLICK(1, 2)",
	family.UITARS10: "Action: click(start_box='(1,2)')",
	family.UITARS15: "Action: click(start_box='(1,2)')",
	family.Doubao:   "Action: click(point='<point>1 2</point>')",
	family.Qwen25VL: computerUse(`"action": "left_click", "coordinate": [1, 2]`),
	family.Qwen3VL:  `{"point_2d": [1, 2]}`,
	family.GLMV:     "left_click(start_box='[1,2]')",
	family.Gemini:   function("click_at", `"x": 1, "y": 2`),
}

func TestOwnVerbsInEveryFamilyAndForm(t *testing.T) {
	for _, f := range family.All() {
		for _, c := range ownCalls {
			for _, spelling := range c.spellings(f) {
				check(t, string(f), []example{{"Thought: Проверю.\n" + spelling, c.want}})
			}
		}
	}
}

func TestOwnVerbsKeepTheirPlace(t *testing.T) {
	c := ownCalls[0]
	for _, f := range family.All() {
		click := clicks[f]
		for _, spelling := range c.spellings(f) {
			if strings.HasPrefix(spelling, "<|") {
				click = boxed(clicks[f])
			}
			check(t, string(f), []example{{spelling + "\n" + click + "\n" + spelling, c.want + "; click at=1,2; " + c.want}})
		}
	}
}

var everyFamily = []example{
	{"Action: ASSERT_FIELD(Номер, 000012.50)", "assertField field=map[title:Номер] expected=000012.50"},
	{"Action: ASSERT_TEXT(Итого: 1 500,50)", "assertText text=Итого: 1 500,50"},
	{"Action: assert_text(content='a')", "assertText text=a"},
	{"Action: ASSERT_TEXT('a')\nAction: DONE()", "assertText text=a; done"},
	{"Action: ASSERT_TEXT('a')\nDONE()", "assertText text=a; done"},
	{"Thought: I check. Action: ASSERT_TEXT('a')", "assertText text=a"},
	{function("set_cell", `"column": "Цена", "value": 10.50`), "inputTableCell field=map[title:Цена] table=map[] value=10.50"},
	{`Text.` + "\n" + `<tool_call>{"name":"click_at","arguments":"{\"x\":1,\"y\":2}"}</tool_call>`, "click at=1,2"},
	{`<tool_call>{"name":"scroll","arguments":{"x":1,"y":2,"direction":"up"}}</tool_call>`, "scroll at=1,2 direction=up"},
	{`Action: ASSERT_CELL("Цена", 10,50)`, "bad_arguments"},
	{`Action: ASSERT_FIELD("Цена", 10,50)`, "bad_arguments"},
	{`Action: ASSERT_FIELD("Цена", )`, "bad_arguments"},
	{`Action: ASSERT_TEXT("a", "b")`, "bad_arguments"},
	{function("assert_field", `"field": "a", "expected": null`), "bad_arguments"},
	{`Action: ASSERT_TEXT("a`, "truncated"},
}

func TestEveryFamily(t *testing.T) {
	for _, f := range family.All() {
		check(t, string(f), everyFamily)
	}
}

var falseFinishes = []string{
	"I will call DONE() when it is saved.",
	"When it is saved I will call DONE()",
	"DONE() would be premature.",
	"Thought: DONE()",
	"Later I will write:\nDONE()\nBut first the file must be saved.",
	"The plan:\n- save\n- DONE()",
	"Thought: I cannot yet answer Action: DONE()",
	"Thought: Wait. Action: DONE() is wrong here.",
	"Action: DONE() or FAIL()",
	"Action: DONE",
	"Action: I am done (almost).",
	"Action: DONE()\nAction: FAIL()",
	"Action: DONE(); FAIL()",
	"Action: DONE()\nFAIL('no') on second thought",
	"Action: DONE()\nAction: FAI",
	"Action: FAIL()\nAction: DONE()",
	"Action: ASK('?')\nAction: DONE()",
	"Action: DONE()\nASSERT_TEXT('a')",
	"DONE()\nFAIL()",
	"I could send " + function("done", ""),
	"<think>\nAction: DONE()",
	boxed("DONE()") + boxed("FAIL()"),
}

func TestOnlyAPlainFinishFinishes(t *testing.T) {
	for _, f := range family.All() {
		for _, reply := range falseFinishes {
			if got := outcome(t, reply, oneToOne(string(f))); strings.Contains(got, "done") {
				t.Errorf("%s: %q gave %s", f, reply, got)
			}
		}
	}
}
