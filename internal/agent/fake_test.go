package agent

import (
	"context"
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"image"
	"image/draw"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"oko/desktop"
	"oko/executor"
	"oko/internal/family"
	"oko/internal/journal"
	"oko/internal/model"
	"oko/internal/secret"
	"oko/internal/verdict"
	"oko/perception"
	"oko/testclient"
)

// fakeApp shows lines of text, one every 30 px, as bar codes that it can read back. Typing adds a line.
type fakeApp struct {
	mu      sync.Mutex
	lines   []string
	dialog  bool
	frame   *image.RGBA
	shown   map[uint32][]string
	inputs  []string
	onInput func(input string)
	closed  chan struct{}
	ended   time.Time
}

func lineBox(i int) image.Rectangle { return image.Rect(20, 14+30*i, 84, 26+30*i) }

func (f *fakeApp) show(dialog bool, lines ...string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.lines, f.dialog = lines, dialog
	f.frame = image.NewRGBA(image.Rect(0, 0, 320, 200))
	draw.Draw(f.frame, f.frame.Bounds(), image.White, image.Point{}, draw.Src)
	black := func(r image.Rectangle) { draw.Draw(f.frame, r, image.Black, image.Point{}, draw.Src) }
	for i, line := range lines {
		for bar, b := range sha256.Sum256([]byte(line)) {
			if box := lineBox(i); b%2 == 0 {
				black(image.Rect(box.Min.X+2*bar, box.Min.Y, box.Min.X+2*bar+2, box.Max.Y))
			}
		}
	}
	if dialog {
		black(image.Rect(150, 100, 315, 195))
	}
	f.shown[crc32.ChecksumIEEE(f.frame.Pix)] = lines
}

func (f *fakeApp) exit() {
	f.ended = time.Now()
	close(f.closed)
}

func (f *fakeApp) Capture(reuse *image.RGBA) (*image.RGBA, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if reuse == nil {
		reuse = image.NewRGBA(f.frame.Bounds())
	}
	copy(reuse.Pix, f.frame.Pix)
	return reuse, nil
}

func (f *fakeApp) Read(_ context.Context, frame *image.RGBA) ([]perception.Line, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	var lines []perception.Line
	for i, text := range f.shown[crc32.ChecksumIEEE(frame.Pix)] {
		lines = append(lines, perception.Line{Text: text, Box: lineBox(i)})
	}
	return lines, nil
}

func (f *fakeApp) Find(ctx context.Context, frame *image.RGBA, phrase string) (perception.Match, error) {
	lines, err := f.Read(ctx, frame)
	if i := slices.IndexFunc(lines, func(l perception.Line) bool { return l.Text == phrase }); i >= 0 {
		return perception.Match{Found: true, Line: lines[i]}, err
	}
	return perception.Match{}, err
}

func (f *fakeApp) Absent(ctx context.Context, frame *image.RGBA, phrase string) (bool, perception.Line, error) {
	match, err := f.Find(ctx, frame, phrase)
	return !match.Found, match.Line, err
}

func (f *fakeApp) Scan(ctx context.Context, frame *image.RGBA) (perception.Scene, error) {
	if frame.RGBAAt(200, 150).R != 0 {
		return perception.Scene{}, nil
	}
	lines, err := f.Read(ctx, frame)
	return perception.Scene{Dialogs: []perception.Dialog{{Text: lines[0].Text, Box: lines[0].Box}}}, err
}

func (f *fakeApp) Locate(ctx context.Context, frame *image.RGBA, q perception.Query) (perception.Element, error) {
	if match, err := f.Find(ctx, frame, q.Caption); match.Found {
		return perception.Element{Role: perception.Button, Caption: q.Caption, Box: match.Line.Box, Point: match.Line.Box.Min}, err
	}
	return perception.Element{}, &perception.NotFoundError{Query: q}
}

func (f *fakeApp) Shows(context.Context, *image.RGBA, perception.Element, string) (perception.Agreement, string, error) {
	return perception.Unknown, "", nil
}

func (f *fakeApp) input(format string, args ...any) error {
	f.inputs = append(f.inputs, fmt.Sprintf(format, args...))
	if f.onInput != nil {
		f.onInput(f.inputs[len(f.inputs)-1])
	}
	return nil
}

func (f *fakeApp) Sync(context.Context) error                             { return nil }
func (f *fakeApp) Pointer() (image.Point, error)                          { return image.Point{}, nil }
func (f *fakeApp) Move(context.Context, image.Point) error                { return nil }
func (f *fakeApp) Scroll(_ context.Context, dx, dy int) error             { return f.input("scroll %d %d", dx, dy) }
func (f *fakeApp) Hold(context.Context, image.Point, time.Duration) error { return f.input("hold") }
func (f *fakeApp) Drag(context.Context, image.Point, image.Point) error   { return f.input("drag") }

func (f *fakeApp) Click(_ context.Context, at image.Point, _ desktop.Button, _ int) error {
	return f.input("click %d %d", at.X, at.Y)
}

func (f *fakeApp) Press(_ context.Context, keys []string) error {
	return f.input("key %s", strings.Join(keys, "+"))
}

func (f *fakeApp) Type(_ context.Context, text string) error {
	f.show(f.dialog, append(slices.Clone(f.lines), strings.TrimSpace(text))...)
	return f.input("type %s", text)
}

// fakeModel gives its replies in order, and then the last one again.
type fakeModel struct {
	replies []string
	// thinking runs while request n, from 1, is being answered.
	thinking func(n int)
	// asked holds the last message of each request, and all holds every word sent.
	asked  []string
	all    string
	images []int
}

func (m *fakeModel) Ask(_ context.Context, compose model.Compose) (model.Answer, error) {
	p := model.Provider{Family: family.Native}
	messages, err := compose(p, false)
	var last string
	images := 0
	for _, message := range messages {
		last = ""
		for _, part := range message.Parts {
			last += part.Text + "\n"
			images += min(1, len(part.PNG))
		}
		m.all += last
	}
	m.asked, m.images = append(m.asked, last), append(m.images, images)
	if m.thinking != nil {
		m.thinking(len(m.asked))
	}
	reply := m.replies[min(len(m.asked), len(m.replies))-1]
	return model.Answer{Provider: p, Text: "Thought: next.\nAction: " + strings.ReplaceAll(reply, "; ", "\nAction: ")}, err
}

func (m *fakeModel) Abandon(reason error) error { return reason }

func (m *fakeModel) Usage() model.Usage { return model.Usage{PromptTokens: 100 * len(m.asked)} }

// bench is one task on the fakes, in a bubble where waiting takes no time.
type bench struct {
	app    *fakeApp
	model  *fakeModel
	task   Task
	forms  Forms
	client testclient.Client
	oneC   bool
	// title is that of the active window, and behind that of another.
	title, behind string

	reason *verdict.Error
	record journal.Record
}

func (b *bench) status() verdict.Status {
	if b.reason == nil {
		return verdict.Passed
	}
	return b.reason.Status
}

func (b *bench) inputs() string { return strings.Join(b.app.inputs, "; ") }

func run(t *testing.T, prepare func(*bench), replies ...string) *bench {
	t.Helper()
	b := &bench{model: &fakeModel{replies: replies}, task: Task{Text: "задача", MaxSteps: 30}}
	synctest.Test(t, func(t *testing.T) {
		b.app = &fakeApp{shown: map[uint32][]string{}, closed: make(chan struct{})}
		b.app.show(false, "Редактор", "Закрыть")
		if prepare != nil {
			prepare(b)
		}
		vault := secret.NewVault(func(name string) (string, bool) { return "value-of-" + name, true })
		if err := vault.Admit(append(slices.Clone(b.task.Expect), b.task.Text)...); err != nil {
			t.Fatal(err)
		}
		j := journal.Start(journal.Options{Vault: vault, NameFrame: func(*image.RGBA) (string, func() error) { return "frame", func() error { return nil } }})
		b.reason = verdict.Of(Run(t.Context(), b.task, Options{
			Model: b.model, Reader: b.app, Journal: j, Vault: vault, Forms: b.forms, ClosedAt: func() time.Time { return b.app.ended },
			OneC: b.oneC, Windows: func() ([]desktop.Window, error) {
				return []desktop.Window{{Title: b.behind}, {Title: b.title, Active: true}}, nil
			},
			Executor: executor.New(executor.Options{Desktop: b.app, Reader: b.app, TestClient: b.client, Fill: vault.Fill, Closed: b.app.closed}),
		}))
		b.record = j.Finish("", "")
	})
	return b
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}
