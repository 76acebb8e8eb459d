package desktop

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/lxn/win"
	"golang.org/x/sys/windows"

	"oko/internal/win32"
	"oko/internal/win32/vkey"
)

// TestMain lets the test binary play the programs that the tests launch.
func TestMain(m *testing.M) {
	if len(os.Args) < 3 || os.Args[1] != "play" {
		os.Exit(m.Run())
	}
	switch role, args := os.Args[2], os.Args[3:]; role {
	case "probe":
		playProbe(args[0], args[1] == "maximised")
	case "exit": // after so many milliseconds, with a code
		wait, _ := strconv.Atoi(args[0])
		code, _ := strconv.Atoi(args[1])
		time.Sleep(time.Duration(wait) * time.Millisecond)
		os.Exit(code)
	case "launcher": // starts a child, then exits with a code
		child := exec.Command(os.Args[0], append([]string{"play"}, args[1:]...)...)
		if err := child.Start(); err != nil {
			panic(err)
		}
		fmt.Println("child", child.Process.Pid)
		code, _ := strconv.Atoi(args[0])
		os.Exit(code)
	case "describe":
		dir, _ := os.Getwd()
		fmt.Printf("%s%q\n%s\n%s\n", strings.Repeat("я", 100_000), args, dir, windows.UTF16PtrToString(windows.GetCommandLine()))
		fmt.Fprintln(os.Stderr, strings.Join(os.Environ(), "\n"))
	case "owner": // stands for Oko
		playOwner(args[0])
	}
}

func playOwner(mode string) {
	var o Options
	_ = o.Mode.UnmarshalText([]byte(mode))
	d, err := Start(context.Background(), o)
	if err != nil {
		fmt.Println(err)
		return
	}
	p, err := d.Launch(context.Background(), Command{Args: play("launcher", "0", "exit", "600000", "0")})
	if err != nil {
		panic(err)
	}
	for !strings.Contains(p.Output(), "\n") {
		time.Sleep(10 * time.Millisecond)
	}
	fmt.Print(p.Output())
	time.Sleep(10 * time.Minute)
}

func play(args ...string) []string {
	self, _ := os.Executable()
	return append([]string{self, "play"}, args...)
}

var (
	probeColour, paneColour, dialogColour = color.RGBA{R: 200, A: 255}, color.RGBA{G: 200, A: 255}, color.RGBA{B: 200, A: 255}
	// probeFrame is on the screen. The pane is a child window with a label over it, in the probe's client area.
	probeFrame, paneArea, dialogFrame = image.Rect(100, 100, 600, 450), image.Rect(200, 100, 400, 200), image.Rect(500, 300, 800, 600)
)

// taken is not on a stack, which could move while Windows calls back into Go.
var taken win.MSG

// playProbe shows a window that prints its input. The right button opens a menu, F2 a modal dialog, F3 a window
// that is not modal, and F9 makes it busy for three seconds.
func playProbe(title string, maximised bool) {
	runtime.LockOSThread()
	if err := win32.JoinOwnDesk(); err != nil {
		panic(err)
	}
	text := windows.StringToUTF16Ptr
	create := func(class, title string, style uint32, r image.Rectangle, parent win.HWND) win.HWND {
		return win.CreateWindowEx(0, text(class), text(title), style|win.WS_VISIBLE,
			int32(r.Min.X), int32(r.Min.Y), int32(r.Dx()), int32(r.Dy()), parent, 0, 0, nil)
	}
	var main win.HWND
	for class, c := range map[string]color.RGBA{"probe": probeColour, "pane": paneColour, "dialog": dialogColour} {
		receive := func(w win.HWND, message uint32, wParam, lParam uintptr) uintptr {
			printInput(class, message, wParam, lParam)
			switch {
			case message == win.WM_RBUTTONUP:
				showMenu(w, lParam)
			case message == win.WM_KEYDOWN && (wParam == win.VK_F2 || wParam == win.VK_F3):
				win.EnableWindow(main, wParam == win.VK_F3)
				create("dialog", "Диалог", win.WS_POPUP|win.WS_CAPTION|win.WS_SYSMENU, dialogFrame, main)
			case message == win.WM_KEYDOWN && wParam == win.VK_F9:
				time.Sleep(3 * time.Second)
			case message == win.WM_CLOSE && w != main:
				win.EnableWindow(main, true)
				win.DestroyWindow(w)
			case message == win.WM_DESTROY && w == main:
				win.PostQuitMessage(0)
			default:
				return win.DefWindowProc(w, message, wParam, lParam)
			}
			return 0
		}
		win.RegisterClassEx(&win.WNDCLASSEX{
			CbSize: uint32(unsafe.Sizeof(win.WNDCLASSEX{})), Style: win.CS_DBLCLKS, LpfnWndProc: windows.NewCallback(receive), LpszClassName: text(class),
			HbrBackground: win.CreateBrushIndirect(&win.LOGBRUSH{LbColor: win.RGB(c.R, c.G, c.B)}),
		})
	}
	main = create("probe", title, win.WS_OVERLAPPEDWINDOW|win.WS_CLIPCHILDREN, probeFrame, 0)
	create("STATIC", "label", win.WS_CHILD, image.Rect(0, 0, 50, 20), create("pane", "", win.WS_CHILD, paneArea, main))
	if maximised {
		win.ShowWindow(main, win.SW_MAXIMIZE)
	}
	fmt.Println("ready")
	for win.GetMessage(&taken, 0, 0, 0) > 0 {
		win.TranslateMessage(&taken)
		win.DispatchMessage(&taken)
	}
}

func showMenu(w win.HWND, lParam uintptr) {
	menu := win.CreatePopupMenu()
	for i, item := range []string{"First item", "Second item"} {
		win.InsertMenuItem(menu, uint32(i), true, &win.MENUITEMINFO{
			CbSize: uint32(unsafe.Sizeof(win.MENUITEMINFO{})), FMask: win.MIIM_ID | win.MIIM_STRING, WID: uint32(i + 1), DwTypeData: windows.StringToUTF16Ptr(item),
		})
	}
	at := win.POINT{X: win.GET_X_LPARAM(lParam), Y: win.GET_Y_LPARAM(lParam)}
	win.ClientToScreen(w, &at)
	fmt.Println("item", win.TrackPopupMenuEx(menu, win.TPM_RETURNCMD, at.X, at.Y, w, nil))
}

func printInput(class string, message uint32, wParam, lParam uintptr) {
	names := map[uint32]string{
		win.WM_LBUTTONDOWN: "down", win.WM_LBUTTONUP: "up", win.WM_LBUTTONDBLCLK: "double", win.WM_MBUTTONDOWN: "middle",
	}
	switch {
	case names[message] != "":
		fmt.Printf("%s %s %d,%d\n", class, names[message], win.GET_X_LPARAM(lParam), win.GET_Y_LPARAM(lParam))
	case message == win.WM_MOUSEWHEEL && class == "pane", message == 0x020e && class == "pane":
		fmt.Printf("wheel %x %d\n", message, int16(wParam>>16))
	case message == win.WM_CHAR && (wParam >= ' ' || wParam == '\r' || wParam == '\t'):
		fmt.Printf("%s char %x\n", class, wParam)
	case (message == win.WM_KEYDOWN || message == win.WM_SYSKEYDOWN) && wParam > win.VK_MENU && wParam != win.VK_PACKET:
		held := ""
		for i, name := range []string{"shift+", "ctrl+", "alt+"} {
			if win.GetKeyState(int32(win.VK_SHIFT+i)) < 0 {
				held += name
			}
		}
		// A key that types shows as its character, whatever the layout.
		if _, types := (vkey.Chord{vkey.Key(wParam)}).Character(); !types || strings.TrimPrefix(held, "shift+") != "" {
			fmt.Printf("%s key %s%x\n", class, held, wParam)
		}
	}
}

// probe is the test's side of playProbe.
type probe struct {
	*Process
	client image.Rectangle
	read   int
}

func openProbe(t *testing.T, d *Desktop, state string) *probe {
	t.Helper()
	p := &probe{Process: launch(t, d, play("probe", "Окно «№1»", state)...)}
	p.expect(t, "ready")
	p.client = awaitActive(t, d, "Окно «№1»").Bounds
	return p
}

// expect requires exactly these lines since the last call.
func (p *probe) expect(t *testing.T, lines ...string) {
	t.Helper()
	eventually(t, fmt.Sprint(lines), func() bool { return strings.Count(p.Output()[p.read:], "\n") >= len(lines) })
	got := p.Output()[p.read:]
	if p.read += len(got); strings.TrimSpace(got) != strings.Join(lines, "\n") {
		t.Fatalf("the program got:\n%swant:\n%s", got, strings.Join(lines, "\n"))
	}
}

func (p *probe) at(x, y int) image.Point { return p.client.Min.Add(image.Pt(x, y)) }

// inBothModes runs the modes in turn. No test here is parallel: there is one real keyboard.
func inBothModes(t *testing.T, test func(t *testing.T, d *Desktop)) {
	for _, mode := range []Mode{Hidden, Current} {
		t.Run(mode.String(), func(t *testing.T) { test(t, open(t, Options{Mode: mode})) })
	}
}

func underWine() bool {
	return windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() == nil
}
