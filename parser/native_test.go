package parser_test

import (
	"strings"
	"testing"
)

var nativeVerbs = []example{
	{"Action: click(10, 20)", "click at=10,20"},
	{"Action: CLICK (10, 20)", "click at=10,20"},
	{"Action: CLICK([10, 20, 30, 40])", "click at=20,30"},
	{`Action: CLICK(10, y=20, button="left")`, "click at=10,20"},
	{"Action: DOUBLE_CLICK(1.5, 2.49)", "doubleClick at=2,2"},
	{"Action: RIGHT_CLICK(0, 1000)", "rightClick at=0,999"},
	{"Action: MOVE(x=1, y=2)", "move at=1,2"},
	{"Action: LONG_PRESS(1, 2)", "longPress at=1,2"},
	{"Action: LONG_PRESS(1, 2, 1500)", "longPress at=1,2 seconds=1.5"},
	{"Action: DRAG(x1=1, y1=2, x2=3, y2=4)", "drag at=1,2 to=3,4"},
	{"Action: DRAG((1, 2), (3, 4))", "drag at=1,2 to=3,4"},
	{"Action: SCROLL(0, -400)", "scroll direction=up notches=4"},
	{"Action: SCROLL(2, 99999)", "scroll direction=right notches=2; scroll direction=down notches=30"},
	{"Action: SCROLL(dy=3)", "scroll direction=down notches=3"},
	{"Action: WAIT()", "wait"},
	{"Action: WAIT(seconds=2.5)", "wait seconds=2.5"},
	{"Action: WAIT(900)", "wait seconds=60"},
	{`Action: KEY_PRESS("Ctrl + Page Down")`, "pressKey key=ctrl+pagedown"},
	{`Action: KEY_PRESS("ctrl", "s")`, "pressKey key=ctrl+s"},
	{"Action: KEY_PRESS(ctrl+,)", "pressKey key=ctrl+,"},
	{"Action: KEY_PRESS(ctrl++)", "pressKey key=ctrl++"},
	{"Action: KEY_PRESS(key=Return)", "pressKey key=enter"},
	{"Action: DONE(всё готово (наконец))", "done text=всё готово (наконец)"},
	{`Action: FAIL(reason="нет прав")`, "fail text=нет прав"},
	{"Action: ASK('Кто?')", "ask text=Кто?"},

	{`Action: TYPE(text='a\tb\\n\d')`, "typeText value=a\tb\\n\\d"},
	{`Action: TYPE("a\n\n")`, "typeText value=a\n submit=true"},
	{`Action: TYPE("\n")`, "typeText value= submit=true"},
	{"Action: TYPE(a=1, b='2')", "typeText value=a=1, b='2'"},
	{"**Action:** `TYPE( 2*3 （x） )`", "typeText value= 2*3 （x） "},
	{"Action：TYPE（привет）", "typeText value=привет"},
	{"Action: TYPE(\"a\n</think>\nObservation: ```[EOS]，\")", "typeText value=a\n</think>\nObservation: ```[EOS]，"},

	{"Action: CLICK(-1, 5)", "out_of_range"},
	{"Action: CLICK(5, 1000.1)", "out_of_range"},
	{"Action: CLICK(0, 0, 1200, 10)", "out_of_range"},
	{"Action: CLICK(NaN, 5)", "bad_arguments"},
	{"Action: CLICK(Inf, 5)", "bad_arguments"},
	{"Action: CLICK(1e999, 1e-999)", "bad_arguments"},
	{"Action: CLICK(0x10, 1_0)", "bad_arguments"},
	{"Action: CLICK(1, 2, 3)", "bad_arguments"},
	{"Action: CLICK(1, x=2)", "bad_arguments"},
	{"Action: CLICK(x=1, y=2, y=3)", "bad_arguments"},
	{"Action: CLICK()", "bad_arguments"},
	{"Action: DRAG(1, 2)", "bad_arguments"},
	{"Action: SCROLL(0, 0)", "bad_arguments"},
	{"Action: WAIT(-1)", "bad_arguments"},
	{"Action: KEY_PRESS(Hyper+x)", "bad_arguments"},
	{"Action: KEY_PRESS()", "bad_arguments"},
	{"Action: TYPE()", "bad_arguments"},
	{`Action: TYPE("a", "b")`, "bad_arguments"},
	{`Action: TYPE("ООО "Ромашка"")`, "bad_arguments"},
	{"Action: TYPE(abc", "truncated"},
	{"Action: left_click(1, 2)", "unknown_action"},
}

var markers = []example{
	{"\ufeffACTION: CLICK(1, 2)[EOS]\r\n", "click at=1,2"},
	{"### Action:\r\n```python\r\nCLICK(1, 2)  # Save\r\nTYPE('a')\r\n```", "click at=1,2; typeText value=a"},
	{"**Action**: CLICK(1, 2); WAIT()", "click at=1,2; wait"},
	{"Action: Click (the button) first.\nAction: CLICK(1, 2) to save", "click at=1,2"},
	{"Thought: It is there. Action: CLICK(1, 2)\nWAIT()", "click at=1,2; wait"},
	{"Thought: It is saved. Action: DONE()", "done"},
	{"Thought: Go. Action: CLICK(1, 2)\nObservation: saved\nAction: DONE()", "click at=1,2"},
	{"Thought: My Action: CLICK(9, 9) missed.\nObservation: no menu\nAction: CLICK(1, 2)", "click at=1,2"},
	{"Thought: My Action: TYPE(a failed.\nAction: CLICK(1, 2)", "click at=1,2"},
	{"Thought: Go. Action: TYPE(\"a\nAction: DONE()", "truncated"},
	{"Thought: The plan:\nCLICK(9, 9)\nDONE()\nAction: CLICK(1, 2)", "click at=1,2"},
	{"Observation: a menu\nAction: CLICK(1, 2)\nTYPE('a') comes later.", "click at=1,2"},
	{"{\"name\": \"Иван\"}\nAction: CLICK(1, 2)", "click at=1,2"},
	{"Either Action: CLICK(1, 2) or Action: CLICK(3, 4)", "no_action"},
	{"Transaction: CLICK(1, 2)", "no_action"},
	{"CLICK(1, 2)", "no_action"},
	{"CLICK(1, 2)\nASSERT_TEXT('a')", "no_action"},
	{"", "no_action"},
	{"Action: CLICK(1, 2)\nSHAKE()", "unknown_action"},
	{"Action: CLICK(1, 2)\nAction: CLICK(1, 2000)", "out_of_range"},
	{"Action: CLICK(1, 2)\nTYPE('a", "truncated"},
	{"Action: CLICK(1, 2)\nAction: TYP", "truncated"},
	{"Action: CLICK(1, 2)\nAction:", "truncated"},
	{"Action: CLICK(1, 2)\nActi", "truncated"},
	{"Action: CLICK(1, 2)\nKEY_PR", "truncated"},
	{strings.Repeat("Action: WAIT()\n", 20), strings.Repeat("wait; ", 19) + "wait"},
	{strings.Repeat("Action: SCROLL(1, 1)\n", 11), "too_large"},
}

var reasoning = []example{
	{"<gui_think>Action: FAIL()</gui_think>Action: WAIT()", "wait"},
	{"<thought>a</thought>\n<think>\nAction: FAIL()\n</think>\nAction: WAIT()", "wait"},
	{"Action: FAIL()\n</think>\nAction: WAIT()", "wait"},
	{"Action: FAIL()\nNo.</think>Action: WAIT()", "wait"},
	{"Action: TYPE(\"a\n</think>\nAction: TYPE(\"b\")", "typeText value=b"},
	{"Action: FAIL()\nObservation: no\r\n</think>\r\nAction: WAIT()", "wait"},
	{"Action: WAIT()\nObservation: yes\n<think>\nSo.\n</think>\nAction: DONE()", "wait"},
	{"Thought: I see <think> and </think> in the editor.\nAction: WAIT()", "wait"},
	{"<think>\nAction: DONE()\n</think>", "no_action"},
	{"<think>\nAction: DONE()", "truncated"},
}

func TestNativeVerbs(t *testing.T) { check(t, "native", nativeVerbs) }

func TestMarkers(t *testing.T) { check(t, "native", markers) }

func TestReasoning(t *testing.T) { check(t, "native", reasoning) }
