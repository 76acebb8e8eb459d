package review

import (
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"oko/internal/findings"
	"oko/internal/imagefile"
	"oko/internal/lang"
	"oko/internal/practice/config"
	"oko/internal/practice/paint"
)

// expect requires exactly these findings, each written as "severity kind".
func expect(t *testing.T, frame *image.RGBA, want ...string) []findings.Finding {
	t.Helper()
	needTesseract(t)
	found, err := Check(t.Context(), frame, reader, lang.English)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, f := range found {
		if got = append(got, fmt.Sprint(f.Severity, " ", f.Kind)); f.Box.Empty() || !f.Box.In(frame.Rect) || f.Key == "" {
			t.Errorf("no box or key: %+v", f)
		}
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("found %+v, want %q", found, want)
	}
	return found
}

type view struct{ link, keys string }

var faulty = []struct {
	view
	fault, want string
}{
	{view{"data/" + receipts, ""}, config.Clipped, "error clipped"},
	{view{company, ""}, config.Overlap, "error overlap"},
	{view{"list/Справочник.Склады", "enter"}, config.ErrorOnOpen, "error error-dialog"},
	{view{"list/" + receipts, "enter ctrl+enter"}, config.ErrorOnPost, "error error-dialog"},
}

func TestFaultsOfThePracticeBase(t *testing.T) {
	for _, c := range faulty[:3] {
		t.Run(c.fault, func(t *testing.T) { expect(t, shot(t, "", c.link, c.keys, c.fault), c.want) })
	}
}

func TestATitleIsNoError(t *testing.T) {
	expect(t, shot(t, "", company, "=Ошибка_при_доставке,_не_удалось_найти_адрес_получателя_груза ctrl+s"))
}

func TestKeyOutlivesTheData(t *testing.T) {
	needLong(t)
	empty := expect(t, shot(t, "", company, "", config.Overlap), "error overlap")
	filled := expect(t, shot(t, "", "list/Справочник.Контрагенты", "enter", config.Overlap), "error overlap")
	if !t.Failed() && empty[0].Key != filled[0].Key {
		t.Errorf("keys %q and %q", empty[0].Key, filled[0].Key)
	}
}

func TestEveryScreenOfThePracticeBase(t *testing.T) {
	needLong(t)
	for _, scale := range [][]string{nil, {config.Scale125}} {
		for _, c := range faulty {
			expect(t, shot(t, "", c.link, c.keys, append(scale, c.fault)...), c.want)
			expect(t, shot(t, "", c.link, c.keys, scale...))
		}
		for _, v := range []view{
			{}, {"data/" + receipts, "ctrl+enter"}, {"data/" + receipts, "tab =Нету tab"}, {"data/" + receipts, "tab =Банк tab"},
			{"data/" + receipts, "tab f4"}, {"data/" + receipts, "=1 tab escape"}, {"list/Справочник.Контрагенты", "delete"},
			{"data/" + receipts, "=" + strings.Repeat("Длинный_номер_", 9) + " tab"}, {"list/Справочник.Номенклатура", ""},
			{company, "=" + strings.Repeat("Аптека_на_углу_", 6) + " ctrl+s"}, {"app/Отчет.ОстаткиТоваров", "ctrl+enter"},
		} {
			t.Run(fmt.Sprint(v, scale), func(t *testing.T) { expect(t, shot(t, "", v.link, v.keys, scale...)) })
		}
	}
}

// The faults fall on captions that the built-in application does not have.
func TestOtherCaptions(t *testing.T) {
	needLong(t)
	captions := strings.Split("Водитель,Срок гарантии,Прицеп,Тариф,Банковский счет,Смена,Грузополучатель,Номер кабинета,Диагноз,Этаж,Страна,Упаковка,"+
		"Вес брутто,Исполнитель,Проект,Касса,Штрихкод,Ячейка,Статус,Приоритет", ",")
	file := filepath.Join(t.TempDir(), "base.yaml")
	for _, fault := range []string{config.Clipped, config.Overlap} {
		counts := map[findings.Severity]int{}
		for i := range captions {
			text := "name: База\nsections: [{title: Учет, items: [Справочник.Карты]}]\nfaults: {" + fault + ": {at: Справочник.Карты.П1}}\ncatalogs:\n- name: Карты\n  fields:\n"
			for j := range 3 {
				text += fmt.Sprintf("  - {name: П%d, title: %s}\n", j, captions[(i+7*j)%len(captions)])
			}
			if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			found, err := Check(t.Context(), shot(t, file, "data/Справочник.Карты", "", []string{fault, config.Scale125}[:1+i%2]...), reader, lang.English)
			if err != nil || len(found) != 1 || string(found[0].Kind) != fault {
				t.Logf("%s at %s: %+v, %v", fault, captions[(i+7)%len(captions)], found, err)
				continue
			}
			counts[found[0].Severity]++
		}
		if t.Logf("%s of %d: %v", fault, len(captions), counts); counts[findings.Error]+counts[findings.Warning] < len(captions)*9/10 {
			t.Errorf("%s is missed too often", fault)
		}
	}
}

func TestCorpus(t *testing.T) {
	needLong(t)
	paths, _ := filepath.Glob("../../../shared/corpus/screens/*.png")
	if paths == nil {
		t.Skip("the screenshots are not part of the project")
	}
	for _, path := range paths {
		frame, err := imagefile.Read(path)
		if err != nil {
			t.Fatal(err)
		}
		found, err := Check(t.Context(), frame, reader, lang.English)
		for _, f := range found {
			t.Logf("%s: %s: %s", filepath.Base(path), f.Severity, f.Message)
		}
		if shows := filepath.Base(path) == "error_box.png"; err != nil || shows != (findings.Count(found, findings.Error) > 0) {
			t.Errorf("%s: errors: %d, %v", path, findings.Count(found, findings.Error), err)
		}
	}
}

func TestDefectsOfAForm(t *testing.T) {
	m := newMock(380)
	m.field(25, "Контрагент:", "<Объект не найден> (84:9f2a)")
	m.field(59, "НомерВходящегоДокумента:", "118")
	m.field(93, "Поставщик:", "АльфаСнаб")
	m.field(127, "Наименование в прогр...", "Ромашка")
	m.field(161, "Основание:", "РќР°РёРјРµРЅРѕРІР°РЅРёРµ")
	m.field(195, "Примечание:", "???????? ??????")
	m.text(20, 230, "Остаток на складе", 0xEEEEEE)
	m.text(230, 230, "Цена со скидкой", 0xFFE83C)
	m.text(20, 260, "Недоступная команда", 0xB8B8B8)
	m.text(20, 310, "Сообщения:", black)
	m.text(40, 335, "Не удалось записать элемент справочника", black)
	m.text(40, 360, `Поле "Склад" не заполнено`, black)
	expect(t, m.Image, "error missing-object", "warning identifier", "warning clipped", "warning encoding", "warning encoding",
		"warning contrast", "warning contrast", "error error-message")
}

func TestMessages(t *testing.T) {
	for text, want := range map[string][]string{
		"Не удалось подключиться к серверу.":               {"error error-dialog"},
		"Если не удалось войти, позвоните нам.":            nil,
		"Распределение на склады выполнено без ошибок.":    nil,
		"Не удалось загрузить курсы. Попробовать еще раз?": {"warning error-dialog"},
	} {
		m := newMock(110)
		m.text(20, 30, text, black)
		m.button(400, 80, "Закрыть")
		t.Run(text, func(t *testing.T) { expect(t, m.Image, want...) })
	}
}

func TestWordsOfErrors(t *testing.T) {
	for text, want := range map[string]bool{
		"{Документ.Заказ.МодульОбъекта(42)}: Нет остатка": true, "(ОбщийМодуль.Цены.Модуль(7, 12)}: x": true, "Метод обьекта не обнаружен (Записать)": true,
		`Удалить "Нарушение прав доступа"?`: false, "Если возникла непредвиденная ошибка, сообщите": false, "Журнал ошибок": false,
		"Склад (стр. 2): основной": false,
	} {
		if isFault(text) != want {
			t.Errorf("%q is a fault: %t", text, !want)
		}
	}
}

func TestBlank(t *testing.T) {
	expect(t, newMock(100).Image, "error blank")
	form := newMock(300)
	form.field(25, "Контрагент:", "Ромашка")
	form.field(59, "Основание:", "Договор поставки")
	hole := image.Rect(40, 120, 300, 260)
	if found := expect(t, paintOver(form.Image, hole, color.Black), "warning blank"); len(found) == 1 && found[0].Box != hole {
		t.Errorf("the hole is at %v", found[0].Box)
	}
	// The desktop beside a window.
	expect(t, paintOver(form.Image, image.Rect(0, 100, 520, 300), color.Black))
}

func TestCaptionCutAlongItsLength(t *testing.T) {
	m := card("130,00")
	restore := m.Clip(image.Rect(0, 150, 520, 173))
	m.text(20, 172, "Ответственный:", black)
	restore()
	m.Box(image.Rect(230, 160, 500, 185), white, border)
	expect(t, m.Image, "warning clipped")
}

func TestOddPicturesDoNoHarm(t *testing.T) {
	needTesseract(t)
	stripes := paint.New(image.Pt(90, 60), 1)
	for x := 0; x < 90; x += 3 {
		stripes.VLine(x, x%7, 60-x%11, white)
	}
	inner := card("130,00").Image.SubImage(image.Rect(10, 50, 300, 160)).(*image.RGBA)
	for _, frame := range []*image.RGBA{image.NewRGBA(image.Rect(0, 0, 1, 1)), image.NewRGBA(image.Rect(0, 0, 300, 2)), stripes.Image, inner} {
		if _, err := Check(t.Context(), frame, reader, lang.Russian); err != nil {
			t.Errorf("%v: %v", frame.Rect, err)
		}
	}
}

func TestCheckText(t *testing.T) {
	for text, want := range map[string]findings.Kind{
		"Контрагeнт": MixedAlphabet, "Cклад": MixedAlphabet, "<Объект не найден> (84:9f)": MissingObject, "Íàèìåíîâàíèå": Encoding, "Ðîìàø\uFFFD": Encoding,
		"РџСЂРёРІРµС‚": Encoding, "Чтение XML": "", "ЧтениеXML": "", "USB-кабель": "", "Что???": "", "РОСРЕСУРС ПРЕСС СЕРВИС": "", "1C:Предприятие": "",
	} {
		var got findings.Kind
		for _, f := range checkText(text, lang.English) {
			got += f.Kind
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
