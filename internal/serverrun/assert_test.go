package serverrun

import (
	"encoding/json"
	"strings"
	"testing"

	"oko/internal/verdict"
	"oko/scenarios"
)

// Each case is "actual | operator | expected", in JSON.
const (
	holding = `1.50 | eq | 1.5
{"a":1,"b":[2]} | eq | {"b":[2.0],"a":1}
null | eq | null
"a" | ne | "b"
"a" | ne | null
9007199254740993 | gt | 9007199254740992
2 | gte | 2
-1 | lt | 0
2 | lte | 2e0
"2026-02-01" | gt | "2026-01-31"
"000000012" | lt | "000000013"
"Банк России" | contains | "Банк"
[1,"a"] | contains | 1.0
{"key":null} | contains | "key"
"Банк 1\u00a0250" | matches | "^\\w+ \\d\\s[\\w-]+$"
"a\\w" | matches | "a\\\\w"
"a.c" | matches | "^${d.dots}$"
false | exists |
null | empty |
"" | empty |
[] | empty |
{"type":"Строка","presentation":"а"} | notEmpty |
3 | notEmpty |`

	failing = `9007199254740993 | eq | 9007199254740992
"12" | eq | 12
true | eq | 1
{"a":1} | eq | {"b":1}
[1,2] | eq | [2,1]
"12" | ne | 12
1.0 | ne | 1
null | ne | "a"
null | ne | null
{"presentation":"a"} | ne | "a"
2 | gt | 2
1 | gte | 2
2 | lt | 2
3 | lte | 2
"5" | gt | 1
null | lte | 1
true | gte | true
"9" | gt | "10"
"31.01.2026" | gt | "01.02.2026"
1e999999999 | gte | 1
123 | contains | "2"
"123" | contains | 2
["12"] | contains | "1"
"a" | contains | "${d.blank}"
"a" | matches | "${d.blank}"
"abc" | matches | "^${d.dots}$"
"Банк" | matches | "^\\W+$"
"1\u00a0250" | matches | "^\\S+$"
null | matches | ".*"
null | exists |
0 | empty |
0.0 | notEmpty |
false | notEmpty |
{} | notEmpty |
{"type":"Контрагенты","presentation":""} | notEmpty |
"00000000-0000-0000-0000-000000000000" | notEmpty |
1 | like | 1
1 | eq |`
)

func judged(t *testing.T, actual string, assertion scenarios.Assertion) Report {
	read := scenarios.ServerCommand{Request: json.RawMessage(`{"command":"Data"}`)}
	base := &server{data: `{"blank":"","dots":"a.c","rows":[` + actual + `]}`}
	return NewSession(base, Options{}).Run(t.Context(), &scenarios.ServerScenario{Steps: []scenarios.ServerStep{
		{ServerCommand: read, SaveAs: "d"}, {ServerCommand: read, Assert: []scenarios.Assertion{assertion}},
	}})
}

func TestOperators(t *testing.T) {
	for cases, want := range map[string]verdict.Status{holding: verdict.Passed, failing: verdict.Failed} {
		for line := range strings.SplitSeq(cases, "\n") {
			parts := strings.Split(line, "|")
			assertion := scenarios.Assertion{Path: "rows.0", Operator: strings.TrimSpace(parts[1])}
			if parts[2] != "" {
				assertion.Expected = json.RawMessage(parts[2])
			}
			if report := judged(t, parts[0], assertion); report.Status != want {
				t.Errorf("%s: got %s (%s), want %s", line, report.Status, report.Error, want)
			}
		}
	}
}

func TestMissingPathFailsEveryOperator(t *testing.T) {
	for operator := range strings.FieldsSeq("eq ne gt gte lt lte contains matches exists empty notEmpty") {
		for _, path := range []string{"absent", "rows.1", "rows.-1", "rows.0.a", "rows."} {
			report := judged(t, "null", scenarios.Assertion{Path: path, Operator: operator, Expected: json.RawMessage("null")})
			if report.Status != verdict.Failed || !strings.Contains(report.Error, "no such path") {
				t.Errorf("%s %s: got %s (%s)", path, operator, report.Status, report.Error)
			}
		}
	}
}
