package perception

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// invoice draws a 1920x1080 form with buttons, fields and a table of 26 different rows.
func invoice(b *testing.B, comment string, button color.RGBA) *image.RGBA {
	c, random := newCanvas(b, plainStyle, 1920, 1080), rand.New(rand.NewPCG(1, 2))
	pick := func(words string) string {
		all := strings.Split(words, "|")
		return all[random.IntN(len(all))]
	}
	for i, section := range strings.Fields("Главное Продажи Закупки Склад Финансы Зарплата Отчеты Настройки") {
		c.text(20, 60+40*i, section)
	}
	c.text(200, 30, "Реализация товаров 000000127 от 14.03.2024 10:42:17")
	paint(c.RGBA, image.Rect(200, 50, 360, 76), button)
	for i, caption := range []string{"Провести и закрыть", "Записать", "Провести", "Создать на основании", "Печать"} {
		c.outline(image.Rect(200+170*i, 50, 360+170*i, 76))
		c.text(210+170*i, 68, caption)
	}
	for i, field := range [][2]string{
		{"Организация:", "ООО «Северный ветер»"}, {"Покупатель:", "АО «Городские сети»"},
		{"Склад:", "Основной склад"}, {"Комментарий:", comment},
	} {
		c.text(200, 112+32*i, field[0])
		c.outline(image.Rect(310, 94+32*i, 760, 120+32*i))
		c.text(316, 112+32*i, field[1])
	}
	edges := []int{200, 250, 800, 1000, 1200, 1350, 1550, 1700, 1900}
	cells := strings.Fields("N Номенклатура Артикул Количество Единица Цена Ставка Сумма")
	for line := range 27 {
		for i, cell := range cells {
			c.outline(image.Rect(edges[i], 240+29*line, edges[i+1]+1, 270+29*line))
			c.text(edges[i]+6, 259+29*line, cell)
		}
		count, price := 1+random.IntN(90), 100+random.IntN(900)
		cells = []string{
			fmt.Sprint(line + 1),
			pick("Кабель|Разъем|Корпус|Модуль|Адаптер|Датчик") + " " + pick("сетевой|медный|внешний|запасной|угловой|двойной"),
			fmt.Sprintf("TX-%04d", random.IntN(10000)), fmt.Sprintf("%d,000", count), pick("шт|упак"),
			fmt.Sprintf("%d,00", price), pick("20%|10%"), fmt.Sprintf("%d %03d,00", 1+count*price/1000, count*price%1000),
		}
	}
	return c.RGBA
}

// plainPass times Tesseract alone on a frame.
func plainPass(b *testing.B, frame *image.RGBA) time.Duration {
	var file bytes.Buffer
	if err := png.Encode(&file, frame); err != nil {
		b.Fatal(err)
	}
	cmd := exec.CommandContext(b.Context(), "tesseract", "stdin", "stdout", "-l", "rus+eng", "--psm", "11")
	cmd.Stdin, cmd.Env = &file, append(os.Environ(), "OMP_THREAD_LIMIT=1")
	start := time.Now()
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	return time.Since(start)
}

// BenchmarkRead reports how many times faster than one plain Tesseract pass a frame is read when it
// is new, after one line of text changed, and after a hover. The aims are 1, 5 and 20.
func BenchmarkRead(b *testing.B) {
	b.Run("text", func(b *testing.B) {
		compareWithPlain(b, func(r *Reader, frame *image.RGBA) (any, error) { return r.Read(b.Context(), frame) })
	})
	b.Run("elements", func(b *testing.B) {
		compareWithPlain(b, func(r *Reader, frame *image.RGBA) (any, error) { return r.Scan(b.Context(), frame) })
	})
}

func compareWithPlain(b *testing.B, read func(*Reader, *image.RGBA) (any, error)) {
	steps := []struct {
		unit, shows string
		frame       *image.RGBA
		spent       time.Duration
	}{
		{unit: "x-new", shows: "Отгрузить утром", frame: invoice(b, "Отгрузить утром", white)},
		{unit: "x-line", shows: "Отгрузить после оплаты", frame: invoice(b, "Отгрузить после оплаты", white)},
		{unit: "x-hover", shows: "Провести и закрыть", frame: invoice(b, "Отгрузить после оплаты", color.RGBA{0xe6, 0xe6, 0xe6, 255})},
	}
	var plain time.Duration
	for b.Loop() {
		r := newReader(b)
		plain += plainPass(b, steps[0].frame)
		for i, step := range steps {
			time.Sleep(time.Second) // between a user's steps, the next Tesseract process gets ready
			start := time.Now()
			seen, err := read(r, step.frame)
			steps[i].spent += time.Since(start)
			if err != nil || !strings.Contains(fmt.Sprintf("%#v", seen), step.shows) {
				b.Fatalf("%s: got %v, %v", step.unit, seen, err)
			}
		}
		_ = r.Close()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(plain.Seconds()/float64(b.N), "s/plain")
	for _, step := range steps {
		b.ReportMetric(float64(plain)/float64(step.spent), step.unit)
	}
}
