package parser

import "oko/scenarios"

// uiTARS is the language of UI-TARS and of Doubao, whose newer models write the same verbs as XML.
var uiTARS = dialect{
	style:       afterMarker,
	looseQuotes: true,
	form:        `write a line that starts with "Action:" and holds one call from the action space`,
	verbs: verbs{
		"click":           pointing(scenarios.Click, "start_box or point"),
		"left_single":     pointing(scenarios.Click, "start_box or point"),
		"left_double":     pointing(scenarios.DoubleClick, "start_box or point"),
		"right_single":    pointing(scenarios.RightClick, "start_box or point"),
		"hover":           pointing(scenarios.Move, "start_box or point"),
		"mouse_move":      pointing(scenarios.Move, "start_box or point"),
		"move_to":         pointing(scenarios.Move, "start_box or point"),
		"long_press":      {params: "start_box or point", build: longPress},
		"drag":            {params: "start_box, end_box or start_point, end_point", build: drag},
		"select":          {params: "start_box, end_box or start_point, end_point", build: drag},
		"type":            {params: "content", build: typeText},
		"hotkey":          {params: "key", build: pressKey},
		"scroll":          {params: "optional start_box or point, direction", build: scrollToward},
		"wait":            {build: wait},
		"take_screenshot": waiting(0),
		"finished":        closing(scenarios.Done),
		"call_user":       closing(scenarios.Ask),
	},
}
