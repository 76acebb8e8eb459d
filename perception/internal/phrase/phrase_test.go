package phrase

import (
	"fmt"
	"image"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// words lays text out evenly over 300 pixels, so that readings of one row line up.
func words(text string, confidence float64) []Word {
	var out []Word
	total, at := len([]rune(text)), 0
	for w := range strings.SplitSeq(text, " ") {
		n := len([]rune(w))
		out = append(out, Word{w, image.Rect(300*at/total, 0, 300*(at+n)/total, 16), confidence})
		at += n + 1
	}
	return out
}

// rowOf makes a row with each reading at a size of its own. A lone reading is given twice.
func rowOf(first string, later ...string) *Row {
	row := &Row{}
	if len(later) == 0 {
		later = []string{first}
	}
	row.AddReading(words(first, 60), 0)
	for i, text := range later {
		row.AddReading(words(text, 95), 1+i)
	}
	return row
}

func found(t *testing.T, text string, rows ...*Row) bool {
	t.Helper()
	p, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	_, ok := p.Find(rows)
	return ok
}

func TestRules(t *testing.T) {
	for _, c := range []struct{ phrase, in, notIn string }{
		{"Документ проведен", "документ проведён.|ДOKУMEHT ПPOBEДEH", "Документ не проведен|Документ проведение|Документ, проведен"},
		{"проведен", "Нет, проведен|не записан, проведен|(проведен)", "не проведен|He проведен|ве проведен|ne проведен|нс проведен|непроведен|не-проведен|не был проведен|не «проведен»"},
		{"не проведен", "Документ не проведен", "Документ проведен|вне проведен"},
		{"saved", "Saved.|no, saved", "not saved|has not been saved|isn't saved|unsaved|no saved"},
		{"ошибок", "5 ошибок", "нет ошибок|без ошибок"},
		{"умолчанию", "no умолчанию", "не умолчанию"},
		{"1500", "1500|1 500|1 500,00|1,500.00|Всего:1500|1500 руб.|№1500|Итого — 1500|Итого 1500.|1500 01.10.2021",
			"15000|11500|1500,50|1 500 000|21 500|-1500|−1 500|- 1500|0,1500|1 1500|1500, 50|1500 0|1,500|01500|1 500…|А1500|А-1500|1500/2|15О0"},
		{"-1500", "−1 500,00", "1500|5-1500"},
		{"1 250,50", "1\u00a0250,50|1250.50", "1 250,5|1 250|11 250,50|125050"},
		{"1\u00a0250,50", "1 250,50", "1 250,51"},
		{"150", "150,00", "1,50|15,0|150,000"},
		{"500", "до 500", "З 500|1 500|500 ООО"},
		{"12", "12 шт", "000000012|12:30|12.10.2021|1 ' 12"},
		{"01.10.2021", "от 01.10.2021 12:00:00|000000012 01.10.2021", "01.10.20211|1.10.2021"},
		{"Всего 1500", "Всего: 1 500,00", "Всего -1500|Всего: 15000"},
		{"мой", "МОЙ|мои\u0306", "мои"},
		{`ООО "Луч" - банк`, "000 «Луч» — банк", "ООО Луч - банк"},
		{"привет.txt", "*/tmp/привет.txt - Mousepad", "привет.txt.bak|мой-привет.txt|привет txt|привет_1.txt"},
		{"AI-TEST", "Al-TEST", "AI-TEST-2608"},
		{"fail", "FAIL", "fall"},
	} {
		for screen := range strings.SplitSeq(c.in, "|") {
			if !found(t, c.phrase, rowOf(screen)) {
				t.Errorf("%q is not found in %q", c.phrase, screen)
			}
		}
		for screen := range strings.SplitSeq(c.notIn, "|") {
			if found(t, c.phrase, rowOf(screen)) {
				t.Errorf("%q is found in %q", c.phrase, screen)
			}
		}
	}
}

func TestLaterReadingsOnlyMendLetters(t *testing.T) {
	for _, c := range []struct {
		phrase string
		row    *Row
		want   bool
	}{
		{"привет.txt", rowOf("/x/npuBet.txt", "/х/привет.1хЕ"), true},
		{"привет.txt", rowOf("/х/привет.1хЕ", "/x/npuBet.txt"), true},
		{"НДС20", rowOf("HAC20", "НДС20"), true},
		{"НДС20", rowOf("HAC28", "НДС20"), false},
		{"проведен", rowOf("не npoBegeH", "ве проведен"), false},
		{"проведен", rowOf("непроведен", "проведен"), false},
		{"Документ проведен", rowOf("Документ не проведен", "Документ проведен"), false},
		{"1500", rowOf("-1500", "1500"), false},
		{"1500", rowOf("21 500", "1 500"), false},
		{"1500", rowOf("1600", "1500"), false},
		{"150", rowOf("1,50", "150"), false},
		{"Склад", rowOf("Склад1", "Склад"), false},
	} {
		if got := found(t, c.phrase, c.row); got != c.want {
			t.Errorf("%q in %q: found is %v", c.phrase, c.row.texts, got)
		}
	}
}

func TestDigitsNeedASecondReading(t *testing.T) {
	for readings, want := range map[string]bool{
		"Итого 1500|Итого 1500": true, "Итого 1500|Wtoro 1 500": true, "Итого 1500|Итого 1600|Итого 1500|Итого 1500": true,
		"Итого 1500|Итого 1600": false, "Итого 1500|Итого -1500": false, "Итого 1500|Итого ~1500": false,
		"Итого 1500|Итого 15,00": false, "Итого 1500|Итого 15000": false, "Итого 1500|Итого 1600|Итого 1500": false,
	} {
		texts := strings.Split(readings, "|")
		if got := found(t, "Итого 1500", rowOf(texts[0], texts[1:]...)); got != want {
			t.Errorf("%s: found is %v", readings, got)
		}
	}
	row := &Row{}
	row.AddReading(words("Итого 1500", 99), 22)
	row.AddReading(words("Итого 1500", 99), 22)
	if found(t, "1500", row) || !found(t, "Итого", row) {
		t.Error("readings at one size must do for letters and not for digits")
	}
}

func TestAmountsMatchOnlyThemselves(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	show := func(kopecks int) string {
		whole := strconv.Itoa(max(kopecks, -kopecks) / 100)
		for i := len(whole) - 3; i > 0 && kopecks%7 != 0; i -= 3 {
			whole = whole[:i] + " " + whole[i:]
		}
		if kopecks < 0 {
			whole = "-" + whole
		}
		if fraction := max(kopecks, -kopecks) % 100; fraction != 0 || random.IntN(2) == 0 {
			whole += fmt.Sprintf(",%02d", fraction)
		}
		return whole
	}
	for range 1000 {
		n := (1 + random.IntN(2_000_000)) * []int{1, 100}[random.IntN(2)]
		row := rowOf("Итого " + show(n) + " руб.")
		for _, other := range []int{n, -n, n * 10, n / 10, n * 100, n / 1000, n + 1, n % 100_000, n - n%100, n + 100_000_000} {
			if text := show(other); found(t, text, row) != (other == n) {
				t.Fatalf("%q in %q: found is %v", text, row.Text(), other != n)
			}
		}
	}
}

func TestAnyRunOfWordsMatchesUnlessNegated(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		all := strings.Fields("заказ документ проведен склад order posted товар записан")
		random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		from := random.IntN(len(all))
		to := from + 1 + random.IntN(len(all)-from)
		text := strings.Join(all[from:to], " ")
		if !found(t, strings.ToUpper(text), rowOf(strings.Join(all, " "))) {
			t.Fatalf("%q is not found in %q", text, all)
		}
		at := from + random.IntN(to-from)
		all[at] = []string{"не ", "not ", "не"}[random.IntN(3)] + all[at]
		if found(t, text, rowOf(strings.Join(all, " "))) {
			t.Fatalf("%q is found in %q", text, all)
		}
	}
}
