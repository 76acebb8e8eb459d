package desktop

import (
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"oko/internal/textfile"
)

func press(t *testing.T, d *Desktop, chord string) {
	t.Helper()
	must(t, d.Press(bounded(t), strings.Fields(chord)))
}

func TestMouseReachesTheControlUnderThePoint(t *testing.T) {
	inBothModes(t, func(t *testing.T, d *Desktop) {
		ctx, p := bounded(t), openProbe(t, d, "normal")
		must(t, d.Click(ctx, p.at(7, 9), Left, 1))
		p.expect(t, "probe down 7,9", "probe up 7,9")
		must(t, d.Click(ctx, p.at(210, 105), Left, 2)) // on the label, which lets clicks through
		p.expect(t, "pane down 10,5", "pane up 10,5", "pane double 10,5", "pane up 10,5")
		must(t, d.Click(ctx, p.at(399, 199), Middle, 1))
		p.expect(t, "pane middle 199,99")
		must(t, d.Click(ctx, image.Pt(900, 700), Left, 1)) // no window is there
		must(t, d.Drag(ctx, p.at(20, 30), p.at(120, 60)))
		p.expect(t, "probe down 20,30", "probe up 120,60")
		if at, err := d.Pointer(); err != nil || at != p.at(120, 60) {
			t.Errorf("the pointer is at %v: %v", at, err)
		}
		must(t, d.Move(ctx, p.at(300, 150)))
		must(t, d.Scroll(ctx, 1, 1))
		p.expect(t, "wheel 20a -120", "wheel 20e 120")

		must(t, d.Click(ctx, p.at(50, 50), Right, 1))
		must(t, d.Sync(ctx))
		if found, err := d.Windows(); err != nil || len(found) != 1 || found[0].Class != "probe" {
			t.Errorf("with a menu open, the windows are %+v: %v", found, err)
		}
		must(t, d.Click(ctx, p.at(80, 80), Left, 1))
		p.expect(t, "item 2")
	})
}

func TestKeysArriveWithTheirModifiers(t *testing.T) {
	inBothModes(t, func(t *testing.T, d *Desktop) {
		p := openProbe(t, d, "normal")
		const text = "Ёж «№1»\n€\t😀z"
		must(t, d.Type(bounded(t), text))
		var want []string
		for _, unit := range utf16.Encode([]rune(strings.ReplaceAll(text, "\n", "\r"))) {
			want = append(want, fmt.Sprintf("probe char %x", unit))
		}
		p.expect(t, want...)
		for _, chord := range []string{"ctrl ы", "a", "ctrl shift f4", "alt down", "+"} {
			press(t, d, chord)
		}
		p.expect(t, "probe key ctrl+53", "probe char 61", "probe key shift+ctrl+73", "probe key alt+28", "probe char 2b")
		if err := d.Press(bounded(t), []string{"ctrl", "é"}); err == nil {
			t.Error("a key that does not exist was pressed")
		}
	})
}

func TestBusyProgramIsUnresponsiveAndLosesNoModifier(t *testing.T) {
	inBothModes(t, func(t *testing.T, d *Desktop) {
		p := openProbe(t, d, "normal")
		pressed := make(chan error)
		go func() { pressed <- d.Press(bounded(t), []string{"f9"}) }()
		p.expect(t, "probe key 78")
		if err := d.Sync(brief(t)); !errors.Is(err, ErrUnresponsive) {
			t.Errorf("Sync: %v", err)
		}
		must(t, <-pressed)
		press(t, d, "ctrl s")
		press(t, d, "end")
		p.expect(t, "probe key ctrl+53", "probe key 23")
	})
}

func TestInputFollowsDialogs(t *testing.T) {
	inBothModes(t, func(t *testing.T, d *Desktop) {
		ctx, p := bounded(t), openProbe(t, d, "normal")
		press(t, d, "f2")
		awaitActive(t, d, "Диалог")
		must(t, d.Click(ctx, p.at(5, 5), Left, 1)) // the dialog is modal
		must(t, d.Type(ctx, "я"))
		p.expect(t, "probe key 71", "dialog char 44f")
		must(t, d.CloseWindows())
		awaitActive(t, d, "Окно")

		press(t, d, "f3")
		awaitActive(t, d, "Диалог")
		must(t, d.Click(ctx, p.at(50, 50), Left, 1))
		must(t, d.Type(ctx, "я"))
		p.expect(t, "probe key 72", "probe down 50,50", "probe up 50,50", "probe char 44f")
		must(t, d.Click(ctx, image.Pt(probeFrame.Max.X-14, probeFrame.Min.Y+12), Left, 1)) // the close button
		if exit := awaitExit(t, p.Process); !exit.Clean() {
			t.Error(exit)
		}
	})
}

func TestNotepadSavesWhatWasTyped(t *testing.T) {
	if !underWine() {
		t.Skip("the Notepad of Windows 11 restores the user's own tabs")
	}
	path := filepath.Join(t.TempDir(), "моя заметка.txt")
	must(t, os.WriteFile(path, []byte("\ufefffirst\r\nsecond\r\n"), 0o600))
	d, ctx := open(t, Options{}), bounded(t)
	launch(t, d, "notepad", path)
	page := awaitActive(t, d, "моя заметка").Bounds
	must(t, d.Click(ctx, image.Pt(page.Min.X+300, page.Min.Y+6), Left, 1)) // the end of the first line
	must(t, d.Type(ctx, " Привет,\n«ёж» №1"))
	must(t, d.Click(ctx, centre(page), Left, 1)) // the end of the text
	must(t, d.Type(ctx, "конец"))
	press(t, d, "ctrl ы")
	const want = "first Привет,\r\n«ёж» №1\r\nsecond\r\nконец"
	var saved []byte
	for deadline := time.Now().Add(patience); string(saved) != want; time.Sleep(50 * time.Millisecond) {
		if saved, _ = textfile.Read(path, 1<<10); time.Now().After(deadline) {
			t.Fatalf("the file holds %q", saved)
		}
	}
}
