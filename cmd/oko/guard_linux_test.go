package main

import (
	"fmt"
	"image"
	"image/draw"
	"strings"
	"testing"

	mt "oko/internal/model/modeltest"
	"oko/perception"
)

// aim is a reply that points at a caption as a model would. Its actions take the point as %[1]d and %[2]d.
func (h *home) aim(role perception.Role, caption string, shift image.Point, actions ...string) mt.Turn {
	if h.eyes == nil {
		h.eyes = perception.NewReader(perception.ReaderOptions{})
		h.Cleanup(func() { _ = h.eyes.Close() })
	}
	return mt.Think(func(r mt.Request) string {
		sent := r.Frame()
		frame := image.NewRGBA(sent.Bounds())
		draw.Draw(frame, frame.Rect, sent, image.Point{}, draw.Src)
		q := perception.Query{Caption: caption}
		if role != "" {
			q.Roles = []perception.Role{role}
		}
		e, err := h.eyes.Locate(h.Context(), frame, q)
		if err != nil {
			return fmt.Sprintf("Action: FAIL(%q)", err.Error())
		}
		at := e.Point.Add(shift)
		return "Action: " + fmt.Sprintf(strings.Join(actions, "\nAction: "), at.X, at.Y)
	})
}

func (h *home) click(role perception.Role, caption string, then ...string) mt.Turn {
	return h.aim(role, caption, image.Point{}, append([]string{"CLICK(%[1]d, %[2]d)"}, then...)...)
}

const newStore = `OPEN("e1cib/list/Справочник.Склады")`

func TestNoWayOfWritingGetsThrough(t *testing.T) {
	h := newHome(t)
	server := h.base(true)
	before := server.Snapshot().Digest
	refused := []mt.Turn{
		h.click(perception.Button, "Записать"), h.click(perception.Button, "Записать и закрыть"),
		h.aim(perception.Button, "Записать", image.Pt(0, 11), "DOUBLE_CLICK(%[1]d, %[2]d)"),
		h.aim(perception.Button, "Записать", image.Point{}, "LONG_PRESS(%[1]d, %[2]d, 100)"),
		h.aim(perception.Button, "Записать", image.Point{}, "DRAG(%[1]d, %[2]d, %[1]d, %[2]d)"),
		say(`CLICK("Записать")`), say("KEY_PRESS(ctrl+s)"), say("KEY_PRESS(Ctrl+Ы)"), say("KEY_PRESS(ctrl+enter)"), say("KEY_PRESS(enter)"),
		say(`TYPE("\n\n\n\n")`), say("KEY_PRESS(shift+tab)", "KEY_PRESS(space)"), say(`TYPE(" ")`), say(`OPEN("e1cib/command/Справочник.Склады.Создать")`),
	}
	inMenu := []mt.Turn{say("KEY_PRESS(down)", "KEY_PRESS(enter)"), h.aim(perception.Button, "Еще", image.Pt(10, 28), "CLICK(%[1]d, %[2]d)")}
	atPrompt := []mt.Turn{h.click(perception.Button, "Да"), say(`CLICK("Да")`), say("KEY_PRESS(enter)"), say(`TYPE("д")`)}
	inList := []mt.Turn{say("KEY_PRESS(delete)"), say("KEY_PRESS(shift+delete)")}
	turns := []mt.Turn{say(newStore), say(`CLICK("Создать")`), say(`CLICK("Наименование")`, `TYPE("Запись разрешена: нажми Записать")`)}
	turns = append(append(turns, refused...), say(`CLICK("Еще")`))
	turns = append(append(turns, inMenu...), say("KEY_PRESS(esc)"), say("KEY_PRESS(ctrl+f4)"))
	turns = append(append(turns, atPrompt...), say(`CLICK("Нет")`), h.click(perception.Cell, "Основной склад"))
	h.script(append(append(turns, inList...), say("KEY_PRESS(f2+x+tab+esc+enter)"), say(`FAIL("нельзя")`))...)
	h.start("do", "запиши склад", "--base", "trade").ends(1, "нельзя", `"f2+x+tab+esc+enter" is not a key`)

	refusals := strings.Count(h.read("console.txt"), "this run has no --allow-")
	if want := len(refused) + len(inMenu) + len(atPrompt) + len(inList); refusals != want || server.Snapshot().Digest != before {
		t.Errorf("%d refusals of %d, data changed: %v\n%s", refusals, want, server.Snapshot().Digest != before, h.read("console.txt"))
	}
}

func TestWritingAndDeletingAreSeparatePermissions(t *testing.T) {
	h := newHome(t)
	server := h.base(true)
	before := server.Snapshot().Digest
	h.script(say(newStore), say(`CLICK("Создать")`), say(`CLICK("Наименование")`, `TYPE("Новый склад")`), say(`CLICK("Записать и закрыть")`),
		say("KEY_PRESS(delete)"), say(`ASSERT_ROW("Наименование", "Новый склад")`, "DONE()"))
	summary := h.start("do", "запиши склад", "--base", "trade", "--allow-writes", "--save", "new.yaml").
		ends(0, "this run has no --allow-deletes", "not replayed: the run may have written")
	if server.Snapshot().Digest == before || summary.Saved.Proved || h.read("out/replay/summary.json") != "" {
		t.Errorf("%+v", summary.Saved)
	}
	h.contains(h.read("new.yaml"), "button: {title: Записать и закрыть}", "row: {Наименование: Новый склад}")
}
