package plan

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"oko/internal/model"
	"oko/internal/secret"
	"oko/internal/verdict"
	"oko/scenarios"
)

const requirement = `Цена Блокнота 120, Полки — 1 250,50. «Всего» равно сумме строк. Без склада выводится: Поле "Склад" не заполнено.`

func newJudge() judge {
	vault := secret.NewVault(func(string) (string, bool) { return "", false })
	return judge{requirement: requirement, bridge: true, vault: vault, try: func(*testCase) []error { return nil }}
}

func caseOf(name, fields string) string {
	return `{"name": "` + name + `", "basis": "Всего равно … строк", "result": "Верно.", ` + fields + `}`
}

func replyOf(cases ...string) string { return `{"cases": [` + strings.Join(cases, ",") + `]}` }

const steps = `"steps": ["Добавь 3 Блокнота", "Введи номер T-01"], `

func total(expected string) string {
	return `"checks": [{"action": "assertField", "field": {"title": "Всего"}, "expected": "` + expected + `"}]`
}

func command(request, assertion string) string {
	return `"server": [{"request": {` + request + `}, "assert": [{` + assertion + `}]}]`
}

func TestWhatACaseMayExpectAndSend(t *testing.T) {
	const (
		one    = `"path": "count", "expected": 1`
		query  = `"command": "Query", "text": "ВЫБРАТЬ Ссылка ИЗ Справочник.Товары ГДЕ Цена = `
		create = `"command": "CreateCatalogItem", "catalog": "Склады", `
		made   = `"path": "ref.presentation", "expected": "Новый"`
	)
	for name, c := range map[string]struct {
		fields, refusal string
		writes          bool
	}{
		"a stated number":           {fields: steps + total("1250.5")},
		"another word ending":       {fields: steps + total("Блокнот")},
		"a message":                 {fields: steps + `"checks": [{"action": "assertText", "text": "Поле «Склад» не заполнено"}]`},
		"entered data":              {fields: steps + `"data": ["T-01"], ` + total("T-01")},
		"a formula":                 {fields: steps + `"data": [3], "formulas": ["3 × 120 + 1 250,50"], ` + total("1 610,50")},
		"a rounded formula":         {fields: steps + `"data": [3], "formulas": ["1250.50 / 3"], ` + total("416,83")},
		"a query":                   {fields: command(query+`120"`, one)},
		"an allowed write":          {fields: command(create+`"fields": {"Наименование": "Новый"}`, made), writes: true},
		"a kopeck more":             {fields: steps + `"data": [3], "formulas": ["3 * 120 = 360.01"], ` + total("360,01"), refusal: "they give 360.00"},
		"a part of a number":        {fields: steps + total("250"), refusal: `"250" is not in the requirement`},
		"another sign":              {fields: steps + total("-120"), refusal: `"-120" is not in the requirement`},
		"a foreign operand":         {fields: steps + `"formulas": ["120 + 0.01"], ` + total("120,01"), refusal: "0.01 is neither"},
		"no arithmetic":             {fields: steps + `"formulas": ["exit(120)"], ` + total("120"), refusal: "only numbers"},
		"division by zero":          {fields: steps + `"formulas": ["120 / (120 - 120)"], ` + total("120"), refusal: "by zero"},
		"data never entered":        {fields: steps + `"data": ["777"], ` + total("777"), refusal: `no step enters "777"`},
		"an invented message":       {fields: steps + `"checks": [{"action": "assertText", "text": "Склад не выбран"}]`, refusal: "not in the requirement"},
		"an invented cell":          {fields: steps + `"checks": [{"action": "assertTableRow", "table": {}, "row": {"Цена": "121"}}]`, refusal: `"121"`},
		"only an absence":           {fields: steps + `"checks": [{"action": "assertText", "text": "Ошибка", "exists": false}]`, refusal: "no check expects"},
		"an action as a check":      {fields: steps + `"checks": [{"action": "typeText", "value": "120"}, {"action": "assertText", "text": "120"}]`, refusal: "checks:1"},
		"an invalid step":           {fields: steps + `"checks": [{"action": "assertText", "text": "120"}, {"action": "assertFeld"}]`, refusal: "checks:2"},
		"a misspelt field":          {fields: steps + `"chekcs": [], ` + total("120"), refusal: "chekcs"},
		"a foreign secret":          {fields: `"steps": ["Введи ${env:HOME}"], ` + total("120"), refusal: "no placeholder ${env:HOME}"},
		"a value in a query":        {fields: command(query+`121"`, one), refusal: `"121"`},
		"a value in parameters":     {fields: command(query+`&Ц", "params": {"Ц": 121}`, one), refusal: `"121"`},
		"any count":                 {fields: command(query+`120"`, `"path": "count", "operator": "gte", "expected": 0`), refusal: "nothing that could fail"},
		"any rows":                  {fields: command(query+`120"`, `"path": "rows", "operator": "exists"`), refusal: "nothing that could fail"},
		"one row or none":           {fields: command(query+`120"`, `"path": "count", "operator": "lte", "expected": 1`), refusal: "nothing that could fail"},
		"any count but one far off": {fields: command(query+`120"`, `"path": "count", "operator": "ne", "expected": 120`), refusal: "nothing that could fail"},
		"code":                      {fields: command(`"command": "ExecuteBSL", "code": "А = 1"`, one), refusal: "ExecuteBSL", writes: true},
		"two commands":              {fields: command(query+`120", "Command": "ExecuteBSL"`, one), refusal: "differ only in case", writes: true},
		"a forbidden write":         {fields: command(create+`"fields": {"Наименование": "Новый"}`, made), refusal: "not allowed"},
		"a write after steps":       {fields: steps + command(create+`"fields": {"Наименование": "Новый"}`, made), refusal: "not allowed", writes: true},
		"a deletion mark":           {fields: command(create+`"fields": {"ПометкаУдаления": true}`, one), refusal: "deletion mark", writes: true},
	} {
		t.Run(name, func(t *testing.T) {
			j := newJudge()
			j.writes = c.writes
			cases, err := j.read("Вот план:\n```json\n" + replyOf(caseOf("Итог", c.fields)) + "\n```")
			if err != nil {
				t.Fatal(err)
			}
			if got := strings.Join(cases[0].Refused, "; "); !strings.Contains(got, c.refusal) || c.refusal == "" && got != "" {
				t.Errorf("refused for %q, want %q", got, c.refusal)
			}
		})
	}
}

func TestBadRepliesGoBackABoundedNumberOfTimes(t *testing.T) {
	good, bad := caseOf("Цена", `"negative": true, `+steps+total("120")), caseOf("Итог", steps+total("121"))
	for name, c := range map[string]struct {
		replies       []string
		told          string
		cases, usable int
	}{
		"at once":                      {[]string{replyOf(good)}, "", 1, 1},
		"bad JSON":                     {[]string{`{"cases": [`, replyOf(good)}, "not the JSON object", 1, 1},
		"never right":                  {[]string{replyOf(good, bad), replyOf(good, bad), "нет"}, `case 2, «Итог»: the expected value "121"`, 2, 1},
		"dropped":                      {[]string{replyOf(good, bad), replyOf(good)}, "121", 2, 1},
		"only the corrected one":       {[]string{replyOf(good, bad), replyOf(caseOf("Итог", steps+total("120")))}, "121", 2, 2},
		"a negative for a refused one": {[]string{replyOf(caseOf("А", steps+total("120")), bad), replyOf(caseOf("А", steps+total("120")), good)}, "121", 3, 2},
		"renamed":                      {[]string{replyOf(good, bad), replyOf(good, caseOf("Сумма", steps+total("120")))}, "121", 2, 2},
		"no negative":                  {[]string{replyOf(caseOf("А", steps+total("120")), caseOf("Б", steps+total("120"))), replyOf(good, caseOf("Б", steps+total("120")))}, "no case is negative", 3, 3},
		"no plan":                      {[]string{"нет", "{}", replyOf(bad)}, `no list of "cases"`, 0, 0},
	} {
		t.Run(name, func(t *testing.T) {
			asked, told := 0, ""
			cases, err := negotiate(newJudge(), func(_ string, complaints []error) (model.Answer, error) {
				if asked++; asked > len(c.replies) {
					return model.Answer{}, errors.New("asked too often")
				}
				told += fmt.Sprint(complaints)
				return model.Answer{Text: c.replies[asked-1]}, nil
			})
			if asked != len(c.replies) || !strings.Contains(told, c.told) || len(cases) != c.cases || usable(cases) != c.usable {
				t.Errorf("%d requests gave %d cases, %d usable (%v); the model was told %q", asked, len(cases), usable(cases), err, told)
			}
			if c.cases == 0 && verdict.Of(err).Type != "NoPlan" {
				t.Errorf("the error is %v", err)
			}
		})
	}
}

func TestGivenCasesAreTakenAsTheyAre(t *testing.T) {
	j := newJudge()
	j.requirement = "# Тестирование склада\n## Кейс 1. Цена\n1. Открой Блокнот\n   из списка\n2. Нажми Tab\n\nОжидается:\n1. Цена 120\n```\n## Case 9\n```\n## Прочее\n1. Не шаг"
	j.given = givenCases(j.requirement)
	own := caseOf("Свое имя", steps+total("120"))
	if _, err := j.read(replyOf(own, own)); err == nil || !strings.Contains(err.Error(), "lists 1") {
		t.Errorf("an added case: %v", err)
	}
	cases, err := j.read(replyOf(own))
	if err != nil {
		t.Fatal(err)
	}
	if c := cases[0]; c.Name != "Кейс 1. Цена" || strings.Join(c.Steps, "|") != "Открой Блокнот из списка|Нажми Tab" || c.Refused != nil {
		t.Errorf("%+v", c)
	}
}

func TestRecordingsThatProveNothing(t *testing.T) {
	cases, err := newJudge().read(replyOf(caseOf("Итог", steps+`"data": [3], "formulas": ["3 * 120"], `+total("360,00"))))
	if err != nil {
		t.Fatal(err)
	}
	for refusal, typed := range map[string][]string{
		"": {"Блокнот", "3"}, "did nothing": nil, `entered "360,00"`: {"3", "360"}, `did not enter "3"`: {"Блокнот", "2"},
	} {
		var recorded []scenarios.Step
		for _, text := range typed {
			recorded = append(recorded, scenarios.Step{Action: scenarios.TypeText, Input: scenarios.Input{Value: &text}})
		}
		if err := cases[0].vetRecording(requirement, recorded); (err == nil) != (refusal == "") || err != nil && !strings.Contains(err.Error(), refusal) {
			t.Errorf("%q: %v, want %q", typed, err, refusal)
		}
	}
}

// rows is a base in which every query finds so many.
type rows int

func (n rows) Command(context.Context, json.RawMessage) (json.RawMessage, error) {
	return fmt.Appendf(nil, `{"ok": true, "count": %d}`, n), nil
}

func TestAQueryThatHoldsBeforeTheStepsProvesNothing(t *testing.T) {
	const query = `"command": "Query", "text": "ВЫБРАТЬ Ссылка ИЗ Документ.Накладная ГДЕ Всего = 120"`
	stored, absent := command(query, `"path": "count", "operator": "gte", "expected": 1`), command(query, `"path": "count", "expected": 0`)
	for name, c := range map[string]struct {
		fields             string
		base               rows
		showsNews, refused bool
	}{
		"a new document":            {fields: steps + `"writes": true, ` + stored},
		"one that is there":         {fields: steps + `"writes": true, ` + stored, base: 1, showsNews: true, refused: true},
		"the only check":            {fields: steps + stored, base: 1, refused: true},
		"beside a check that tells": {fields: steps + stored, base: 1, showsNews: true},
		"a negative case":           {fields: steps + `"writes": true, "negative": true, ` + absent},
		"no screen":                 {fields: stored, base: 1},
	} {
		j := newJudge()
		j.try = func(planned *testCase) []error { return planned.tryServer(t.Context(), c.base, c.showsNews) }
		cases, err := j.read(replyOf(caseOf("Запись", c.fields)))
		if err != nil || (cases[0].Refused != nil) != c.refused {
			t.Errorf("%s: %v, %+v", name, err, cases)
		}
	}
}
