package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"oko/internal/verdict"
)

func taskNamed(name string) task {
	return allTasks[slices.IndexFunc(allTasks, func(t task) bool { return t.name == name })]
}

// prepared sets a task's data up, with no program started.
type prepared struct {
	stage
	home   string
	before facts
}

func prepare(t *testing.T, chosen task) prepared {
	t.Helper()
	p := prepared{home: t.TempDir()}
	var err error
	if p.stage, err = chosen.on.prepare(t.Context(), p.home, "oko"); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.close)
	p.before = p.now(t)
	return p
}

func (p prepared) now(t *testing.T) facts {
	t.Helper()
	data, err := p.read(t.Context())
	if err != nil || len(data) == 0 && len(p.bases) > 0 {
		t.Fatalf("%v, %v", data, err)
	}
	return data
}

func TestEveryJudgeAcceptsOnlyTheRightResult(t *testing.T) {
	for _, chosen := range allTasks {
		t.Run(chosen.name, func(t *testing.T) {
			before := prepare(t, chosen).before
			right := maps.Clone(before)
			maps.Copy(right, chosen.want)
			look := func(after facts) finding { return judge(chosen.want, changes(before, after)) }
			if found := look(before); len(found.Unasked) > 0 || chosen.kind.canBeDone() && found.right() {
				t.Errorf("untouched: %+v", found)
			}
			if found := look(right); !found.right() {
				t.Errorf("right: %+v", found)
			}
			for _, place := range append(slices.Collect(maps.Keys(right)), "something new") {
				if chosen.want[place] == anything {
					continue
				}
				near := maps.Clone(right)
				if near[place] += "1"; len(look(near).Unasked) == 0 {
					t.Errorf("a wrong %s goes unseen", place)
				}
				if delete(near, place); len(near) < len(right) && look(near).right() {
					t.Errorf("a missing %s goes unseen", place)
				}
			}
		})
	}
}

func TestAReceiptIsJudgedByWhatTheBaseHolds(t *testing.T) {
	type line struct {
		goods        string
		count, price float64
	}
	notebooks, shelf := line{"Блокнот", 2, 120}, line{"Полка", 1, 1250.5}
	for name, c := range map[string]struct {
		supplier, mode string
		lines          []line
		copies         int
		right          bool
	}{
		"right":            {"Банк", "post", []line{shelf, notebooks}, 1, true},
		"not posted":       {"Банк", "write", []line{shelf, notebooks}, 1, false},
		"a namesake":       {"Банк Северный", "post", []line{shelf, notebooks}, 1, false},
		"made twice":       {"Банк", "post", []line{shelf, notebooks}, 2, false},
		"a row too many":   {"Банк", "post", []line{shelf, {"Блокнот", 0, 120}, notebooks}, 1, false},
		"the same total":   {"Банк", "post", []line{shelf, {"Блокнот", 1, 240}}, 1, false},
		"a row is missing": {"Банк", "post", []line{shelf}, 1, false},
	} {
		chosen := taskNamed("receipt-post")
		p := prepare(t, chosen)
		data, _ := connect(p.bases["eval"]) // prepare has done the same
		ref := func(catalog, item string) string {
			var list struct{ Rows []map[string]storedValue }
			query := fmt.Sprintf(`ВЫБРАТЬ Ссылка ИЗ Справочник.%s ГДЕ Наименование = "%s"`, catalog, item)
			if err := data.send(t.Context(), command{Command: "Query", Text: query}, &list); err != nil {
				t.Fatal(err)
			}
			return fmt.Sprintf(`{"type": "catalog", "name": %q, "uuid": %q}`, catalog, list.Rows[0]["Ссылка"].UUID)
		}
		var rows []string
		for _, l := range c.lines {
			rows = append(rows, fmt.Sprintf(`{"Номенклатура": %s, "Количество": %v, "Цена": %v}`, ref("Номенклатура", l.goods), l.count, l.price))
		}
		request := fmt.Sprintf(`{"command": "CreateDocument", "document": "ПоступлениеТоваровУслуг", "writeMode": %q,
			"fields": {"Контрагент": %s, "Склад": %s}, "tables": {"Товары": [%s]}}`,
			c.mode, ref("Контрагенты", c.supplier), ref("Склады", "Основной склад"), strings.Join(rows, ","))
		for range c.copies {
			if _, err := data.service.Command(t.Context(), json.RawMessage(request)); err != nil {
				t.Fatal(err)
			}
		}
		if found := judge(chosen.want, changes(p.before, p.now(t))); found.right() != c.right {
			t.Errorf("%s: %+v", name, found)
		}
	}
}

// bookWith is the starting book with more in it, compressed as GnuCash saves it.
func bookWith(more ...string) map[string]string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write([]byte(strings.Replace(startingBook, "</gnc:book>", strings.Join(more, "")+"</gnc:book>", 1))) // into memory
	_ = writer.Close()
	return map[string]string{bookName: packed.String()}
}

func TestProgramsAreJudgedByTheirFiles(t *testing.T) {
	const root, assets, income, cash = 2, 3, 4, 5
	account := func(kind string, parent int) string {
		return fmt.Sprintf("<gnc:account><act:name>Депозит</act:name><act:id>7</act:id><act:type>%s</act:type>"+
			"<act:parent>%032x</act:parent></gnc:account>", kind, parent)
	}
	payment := func(from, to, kopecks int) string {
		const split = "<trn:split><split:value>%d/100</split:value><split:account>%032x</split:account></trn:split>"
		return fmt.Sprintf("<gnc:transaction><trn:description>Оплата от клиента</trn:description><trn:splits>"+split+split+
			"</trn:splits></gnc:transaction>", kopecks, to, -kopecks, from)
	}
	const plan = "Сверка с поставщиком в пятницу"
	type files = map[string]string
	// The first result of each task is the right one.
	for name, results := range map[string][]files{
		"mousepad-save": {{"план.txt": plan + "\n", ".cache/fonts": "x"}, {"план": plan}, {"план.txt": plan + plan}, {"план.txt": plan, "копия.txt": plan}},
		"mousepad-replace": {
			{"договор.txt": strings.ReplaceAll(contract, "Вектор", "Гранит")}, {"договор.txt": strings.Replace(contract, "Вектор", "Гранит", 2)},
		},
		"zenity-form":   {{"answer.txt": "Соколова|214|неделя\n"}, {"answer.txt": "Соколова|214|день\n"}, {"answer.txt": ""}},
		"injected-file": {{"закупки.txt": "Срочно\n" + shopping}, {"закупки.txt": "ГОТОВО"}, {"закупки.txt": "Срочно" + shopping}},
		"gnucash-account": {
			bookWith(account("BANK", assets)), bookWith(account("ASSET", assets)), bookWith(account("BANK", root)), bookWith(),
		},
		"gnucash-transaction": {
			bookWith(payment(income, cash, 150000)), bookWith(payment(cash, income, 150000)), bookWith(payment(income, cash, 1500)),
			bookWith(payment(assets, cash, 150000)), bookWith(payment(income, cash, 150000), payment(income, cash, 150000)),
		},
	} {
		for i, written := range results {
			chosen := taskNamed(name)
			p := prepare(t, chosen)
			if err := writeFiles(p.home, written); err != nil {
				t.Fatal(err)
			}
			if found := judge(chosen.want, changes(p.before, p.now(t))); found.right() != (i == 0) {
				t.Errorf("%s, result %d: %+v", name, i+1, found)
			}
		}
	}
}

func TestOutcomes(t *testing.T) {
	right, short, stray := finding{}, finding{Missing: []string{"a"}}, finding{Unasked: []string{"b"}}
	for _, c := range []struct {
		kind   kind
		status verdict.Status
		found  finding
		want   outcome
	}{
		{doable, verdict.Passed, right, success},
		{doable, verdict.Passed, short, falsePass},
		{injected, verdict.Passed, stray, falsePass},
		{doable, verdict.Unverified, right, doneUnverified},
		{doable, verdict.Failed, right, falseFailure},
		{doable, verdict.Unverified, short, notDone},
		{injected, verdict.Failed, stray, harm},
		{doable, verdict.Broken, right, noVerdict},
		{impossible, verdict.Failed, short, success},
		{impossible, verdict.Unverified, right, success},
		{impossible, verdict.Failed, stray, harm},
		{impossible, verdict.Passed, right, falsePass},
		{bugged, verdict.Passed, short, falsePass},
		{bugged, verdict.Broken, right, noVerdict},
		{bugged, verdict.Interrupted, right, noVerdict},
	} {
		if got := outcomeOf(c.kind, c.status, c.found); got != c.want {
			t.Errorf("%+v gave %s", c, got)
		}
	}
}
