package parser_test

import (
	"strings"
	"testing"
)

var uiTARS = []example{
	{"Action: left_single(start_box='(1,2),(3,4)')", "click at=2,3"},
	{`Action: hover(start_box="（1，2）")`, "move at=1,2"},
	{"Action: long_press(point='<point>1 2</point>')", "longPress at=1,2"},
	{"Action: select(start_box='(1,2)', end_box='(3,4)')", "drag at=1,2 to=3,4"},
	{"Action: hotkey(key='ctrl page down')", "pressKey key=ctrl+pagedown"},
	{"Action: hotkey(key='shift arrow up')", "pressKey key=shift+up"},
	{"Action: hotkey(key='ctrl +')", "pressKey key=ctrl++"},
	{"Action: scroll(start_box='(1,2)', direction='left', amount=500)", "scroll at=1,2 direction=left notches=5"},
	{"Action: scroll(direction='up', amount='a lot')", "scroll direction=up"},
	{"Action: type(content='it's 'a', b')", "typeText value=it's 'a', b"},
	{"Action: type(content='<point>1 2</point>', why='x')", "typeText value=<point>1 2</point>"},
	{"Action: click(point='<point>1 2</point>\n\ntype(content='a')", "click at=1,2; typeText value=a"},
	{"Action: click(point='<point>1 2</point>'[EOS]", "click at=1,2"},
	{"Action: drag(start_point='<point>1 2</point>, end_point='<point>3 4</point>", "drag at=1,2 to=3,4"},
	{"Action: finished(content='It's done')", "done text=It's done"},
	{"Action: call_user()", "ask"},
	{"<seed:tool_call><function=move_to><parameter=point><point>1 2</point></parameter></function>" +
		"<function=type><parameter=content> a</parameter>b\n</parameter></function></seed:tool_call>",
		"move at=1,2; typeText value= a</parameter>b submit=true"},
	{"<seed:tool_call_never_used_5f><function_never_used_5f=take_screenshot></function_never_used_5f></seed:tool_call_never_used_5f>", "wait"},

	{"Action: type(content='print('a')')", "bad_arguments"},
	{"Action: click(start_box='')", "bad_arguments"},
	{"Action: click(start_box='(1,2')", "bad_arguments"},
	{"Action: scroll(point='<point>1 2</point>", "bad_arguments"},
	{"Action: scroll(direction='sideways')", "bad_arguments"},
	{"Action: drag(start_box='(1,2)')", "bad_arguments"},
	{"Action: click(start_box='(1,2)'", "truncated"},
	{"<seed:tool_call><function=wait></function>", "truncated"},
	{"<seed:tool_call><function=type><parameter=content>a</parameter>", "truncated"},
	{"Action: press(key='shift')", "unknown_action"},
	{"Action: open_app(app_name='1C')", "unknown_action"},
	{"<seed:tool_call><function=mouse_down></function></seed:tool_call>", "unknown_action"},
}

var qwen = []example{
	{computerUse(`"action": "middle_click", "coordinate": [1, 2]`) + computerUse(`"action": "triple_click"`), "middleClick at=1,2; tripleClick at=1,2"},
	{computerUse(`"action": "swipe", "coordinate": [1, 2], "coordinate2": [3, 4]`) + computerUse(`"action": "left_click"`), "drag at=1,2 to=3,4; click at=3,4"},
	{computerUse(`"action": "left_click_drag", "start_coordinate": [1, 2], "coordinate": [3, 4]`), "drag at=1,2 to=3,4"},
	{computerUse(`"action": "long_press", "coordinate": [1, 2], "time": 2`), "longPress at=1,2 seconds=2"},
	{computerUse(`"action": "hscroll", "pixels": -3, "coordinate": null`), "scroll direction=left notches=3"},
	{computerUse(`"action": "scroll", "pixels": -500`), "scroll direction=down notches=5"},
	{computerUse(`"action": "key", "keys": ["ctrl", "+"]`), "pressKey key=ctrl++"},
	{computerUse(`"action": "type", "text": 1500.50`), "typeText value=1500.50"},
	{computerUse(`"action": "wait", "time": 3`), "wait seconds=3"},
	{computerUse(`"action": "answer", "text": "42"`), "done text=42"},
	{computerUse(`"action": "terminate", "status": "success"`), "done"},
	{`<tool_call>{"name": "computer_use", "arguments": "{\"action\": \"wait\"}"}`, "wait"},
	{`<tool_call>{"name": "computer_use", "arguments": {"action": "wait"}}</tool_`, "wait"},
	{"<tool_call>\n<function=computer_use>\n<parameter=action>\ntype\n</parameter>\n<parameter=text>\n a\n\n</parameter>\n</function>\n</tool_call>",
		"typeText value= a submit=true"},
	{"Action: click(9, 9)\n" + computerUse(`"action": "wait"`), "wait"},
	{"Action: Open (the menu) with a <tool_call> tag.\n" + computerUse(`"action": "wait"`), "wait"},
	{"Action: CLOSE_FORM()\n" + computerUse(`"action": "close_form"`), "closeForm onPrompt=discard"},
	{"Action: DONE('ok')\n" + computerUse(`"action": "terminate", "status": "success"`), "done"},
	{`It is at {"point_2d": [9, 9]}.` + computerUse(`"action": "wait"`), "wait"},
	{`Here: {"bbox_2d": [10, 20, 30, 40]}`, "click at=20,30"},

	{`[{"point_2d": [1, 2]}, {"point_2d": [3, 4]}]`, "bad_arguments"},
	{`{"point_2d": [[1, 2], [3, 4]]}`, "bad_arguments"},
	{`{"bbox_2d": [1, 2]}`, "bad_arguments"},
	{computerUse(`"action": "left_click"`), "bad_arguments"},
	{computerUse(`"action": "left_click_drag", "coordinate": [1, 2]`), "bad_arguments"},
	{computerUse(`"action": "left_click", "coordinate": [NaN, 2]`), "bad_arguments"},
	{computerUse(`"action": "type", "text": ["a"]`), "bad_arguments"},
	{computerUse(`"action": "terminate"`), "bad_arguments"},
	{computerUse(`"action": "terminate", "status": "failure", "status": "success"`), "bad_arguments"},
	{computerUse(`"action": "terminate", "status": "partial"`), "bad_arguments"},
	{computerUse(`"coordinate": [1, 2]`), "bad_arguments"},
	{"Action: DONE()\n" + computerUse(`"action": "terminate", "status": "failure"`), "bad_arguments"},
	{computerUse(`"action": "wait"`) + "\n<tool_call>", "truncated"},
	{computerUse(`"action": "wait"`) + "\n<tool_c", "truncated"},
	{`[{"point_2d": [1, 2]}, {"poi`, "truncated"},
	{computerUse(`"action": "system_button", "button": "Back"`), "unknown_action"},
	{"Action: left_click(1, 2)", "no_action"},
	{"Action: CLICK(1, 2)\nAction: DONE()", "no_action"},
	{"If so, I send " + computerUse(`"action": "terminate", "status": "success"`) + " but not yet.", "no_action"},
}

var glm = []example{
	{boxed("middle_click(start_box='[1,2]', element_info='user's list [3]')"), "middleClick at=1,2"},
	{boxed("right_click(start_box='[1,2]')") + boxed("hover(start_box='[3,4]')"), "rightClick at=1,2; move at=3,4"},
	{boxed("left_drag(start_box='[1,2]', end_box='[3,4]')"), "drag at=1,2 to=3,4"},
	{boxed("scroll(start_box='[1,2]', direction='up', step=50)"), "scroll at=1,2 direction=up notches=30"},
	{boxed("type(content='a<|end_of_box|>\nMemory:')"), "typeText value=a<|end_of_box|>\nMemory:"},
	{boxed("WAIT"), "wait"},
	{"So the answer is " + boxed("DONE()") + ".\nMemory:\n[]", "done"},
	{boxed("<10, 20, 30, 40>"), "click at=20,30"},
	{"Before, I used\nleft_click(start_box='[9,9]')\n" + boxed("WAIT()"), "wait"},
	{"I press the key(s) with key(keys='esc') and then\nleft_click(start_box='[9,9]')", "pressKey key=esc"},
	{"<answer>It is saved. DONE()\nMemory:\n[]</answer>", "done"},
	{"Checking.\nMemory:\n[]\n" + computerUse(`"action": "inspect"`), "inspectUi"},

	{boxed("[[1,2,3,4],[5,6,7,8]]"), "bad_arguments"},
	{boxed("[1,2]") + boxed("[3,4]"), "bad_arguments"},
	{"<|begin_of_box|>WAIT()", "truncated"},
	{"left_click(start_box='[1,2", "truncated"},
	{boxed("open_url(url='a')"), "unknown_action"},
	{boxed("Save"), "no_action"},
	{"Memory:\n[\"" + boxed("DONE()") + "\"]", "no_action"},
}

var gemini = []example{
	{function("hover_at", `"x": 1, "y": 2`), "move at=1,2"},
	{function("type_text_at", `"x": 1, "y": 2, "text": "a"`), "click at=1,2; pressKey key=ctrl+a; typeText value=a"},
	{function("type_text_at", `"x": 1, "y": 2, "text": ""`), "click at=1,2; pressKey key=ctrl+a; pressKey key=delete; typeText value="},
	{function("scroll_at", `"x": 1, "y": 2, "direction": "down", "magnitude": 800`), "scroll at=1,2 direction=down notches=8"},
	{function("scroll_document", `"direction": "right"`), "scroll direction=right"},
	{`{"name": "wait_5_seconds"}`, "wait seconds=5"},
	{"[" + function("triple_click", `"x": 1, "y": 2`) + "," + function("type", `"text": "a", "press_enter": true`) + "]",
		"tripleClick at=1,2; typeText value=a submit=true"},
	{"```json\n" + function("hotkey", `"keys": ["Alt", "F4"]`) + "\n```", "pressKey key=alt+f4"},
	{function("press_key", `"key": "Escape"`) + function("wait", `"seconds": 2`), "pressKey key=esc; wait seconds=2"},
	{function("drag_and_drop", `"start_x": 1, "start_y": 2, "end_x": 3, "end_y": 4`), "drag at=1,2 to=3,4"},
	{`{"point": [1, 2]}`, "click at=2,1"},
	{"It is saved.\nDONE()", "done"},

	{function("click_at", `"x": 1`), "bad_arguments"},
	{function("click_at", `"x": -1, "y": 2`), "out_of_range"},
	{function("navigate", `"url": "a"`), "unknown_action"},
	{function("key_down", `"key": "a"`), "unknown_action"},
	{"[" + function("click_at", `"x": 1, "y": 2`) + `, {"args": {}}]`, "bad_arguments"},
	{function("click_at", `"x": 1, "y": 2`) + "\n{", "truncated"},
}

func TestUITARS(t *testing.T) {
	for _, family := range []string{"ui-tars-1.0", "ui-tars-1.5", "doubao"} {
		check(t, family, uiTARS)
	}
}

func TestQwen(t *testing.T) {
	check(t, "qwen2.5-vl", qwen)
	check(t, "qwen3-vl", qwen)
}

func TestGLM(t *testing.T) { check(t, "glm-v", glm) }

func TestGemini(t *testing.T) { check(t, "gemini", gemini) }

func TestLongStringOfLooseQuotes(t *testing.T) {
	text := strings.Repeat("it's ", 20000)
	if got := outcome(t, "Action: type(content='"+text+"')", oneToOne("doubao")); got != "typeText value="+text {
		t.Errorf("got %.60q", got)
	}
}
