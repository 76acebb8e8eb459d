package perception

import (
	"flag"
	"fmt"
	"image/color"
	"strings"
	"testing"
)

var wide = flag.Bool("wide", false, "measure Find on every font and size, and Locate on the corpus rescaled and inverted")

// surveyed lists lines to show, each with phrases that it holds and near misses that no line holds.
var surveyed = []struct{ shown, holds, lacks string }{
	{"Привет, мир", "Привет, мир|привет", "Привет мир|Привет, миф|Привет, мира|ривет"},
	{"/tmp/x/привет.txt - Mousepad", "привет.txt|Mousepad", "привет.tx|привет.text|привет1.txt|привед.txt"},
	{"Документ не проведен", "Документ не проведен|не проведён", "Документ проведен|проведен|Документ не проведена"},
	{"Заказ непроведенный, ждет отгрузки", "непроведенный|ждет отгрузки", "проведенный|Заказ проведенный|ждет загрузки"},
	{"The file was not saved", "was not saved|the file", "saved|file was saved|the files"},
	{"Всего: 21 500,00", "21500|Всего: 21 500,00|всего 21 500", "1500|500|21 500,01|2 150 000|21"},
	{"Остаток -1500 руб.", "-1500|Остаток -1 500", "Остаток 1500|1500 руб|-150"},
	{"Цена 1,50 за штуку", "1,50|за штуку", "150|Цена 1|50|Цена 150"},
	{"Сумма 1\u00a0250,50", "1 250,50|Сумма 1250,50", "1250|250,50|125050|1 250,60"},
	{"Накладная 000000012 от 01.10.2021", "000000012|от 01.10.2021", "12|00000012|0000000012|000000013|01.10.2027|2021"},
	{"Итого 11500 и 15000", "11500|15 000", "Итого 1500|5000|115000"},
	{"Номер AI-TEST-2608", "AI-TEST-2608", "AI-TEST-2603|AI-TEST-260|AI-TEST|2608"},
	{"Мой новый склад", "мой новый склад", "мои новый склад|новыи|склады"},
	{"Витая пара UTP, ставка НДС20", "Витая пара UTP|НДС20", "НДС2|НДС10|Витая пора"},
	{"ООО «Ромашка» — поставщик", `ООО "Ромашка"|Ромашка`, "Ромашки|поставщики|ОАО"},
	{"Долг 38 965,17 из 86 730,49", "38965,17|86 730,49", "33 965,17|38 965,11|86 780,49|965,17|8673049"},
}

func surveyStyles() []style {
	if underRace {
		return []style{plainStyle}
	}
	if !*wide {
		return []style{plainStyle, {"mono", 15, white, night}}
	}
	colours := [][2]color.RGBA{{ink, white}, {white, night}, {black, white}, {white, blue}}
	var styles []style
	for i, name := range []string{"sans", "bold", "mono", "serif"} {
		for j, size := range []int{13, 16, 20, 26} {
			c := colours[(i+j)%len(colours)]
			styles = append(styles, style{name, size, c[0], c[1]})
		}
	}
	return styles
}

// TestSurvey allows no false match and few misses on rendered text, every other line of which ends in a caret.
func TestSurvey(t *testing.T) {
	r := newReader(t)
	var present, missed, absent int
	for _, s := range surveyStyles() {
		c := newCanvas(t, s, 25*s.size, 5*s.size*(len(surveyed)+1)/2)
		for i, line := range surveyed {
			if box := c.text(3, 5*s.size*(i+1)/2, line.shown); i%2 == 0 {
				c.caretAfter(box)
			}
		}
		name := fmt.Sprintf("%s %d px", s.font, s.size)
		for _, line := range surveyed {
			for text := range strings.SplitSeq(line.holds, "|") {
				present++
				if match := find(t, r, c.RGBA, text); !match.Found {
					missed++
					t.Logf("%s: missed %q; nearest: %q", name, text, match.Line.Text)
				}
			}
			for text := range strings.SplitSeq(line.lacks, "|") {
				absent++
				if match := find(t, r, c.RGBA, text); match.Found {
					t.Errorf("%s: %q matched %q, read as %q", name, text, line.shown, match.Line.Text)
				}
			}
		}
	}
	t.Logf("missed %d of %d present phrases; tried %d absent ones", missed, present, absent)
	if 100*missed > 5*present {
		t.Error("more than 5% of the present phrases were missed")
	}
}
