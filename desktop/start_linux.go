package desktop

import (
	"bufio"
	"context"
	"embed"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"oko/internal/lang"
	"oko/internal/supervise"
	"oko/internal/x11"
)

const (
	rootColour    = 0x6b7c8c
	startPatience = time.Minute
)

// settings becomes the desktop's private folder: the configuration of Openbox and GTK.
//
//go:embed settings
var settings embed.FS

var errDisplayTaken = lang.Errorf("another X server took the display number")

func requirements() []Requirement {
	return []Requirement{{"Xvfb", "xvfb"}, {"openbox", "openbox"}, {"setxkbmap", "x11-xkb-utils"}}
}

func start(ctx context.Context, o Options) (backend, error) {
	for _, r := range requirements() {
		if _, err := exec.LookPath(r.Program); err != nil {
			return nil, &MissingError{Program: r.Program, Package: r.Package}
		}
	}
	ctx, cancel := context.WithTimeout(ctx, startPatience)
	defer cancel()
	for attempt := 1; ; attempt++ {
		x := &xDesktop{options: o, display: freeDisplay(), programs: map[*supervise.Tree]struct{}{}}
		err := x.open(ctx)
		if err == nil {
			return x, nil
		}
		if err = errors.Join(err, x.close()); !errors.Is(err, errDisplayTaken) || attempt == 3 {
			return nil, err
		}
	}
}

// display is the number of an X server.
type display int

// freeDisplay picks a high number. Left to itself Xvfb would take the lowest, even :0, which programs assume is the user's.
func freeDisplay() display {
	for {
		if d := display(1000 + rand.IntN(50000)); !d.taken() {
			return d
		}
	}
}

func (d display) String() string { return ":" + strconv.Itoa(int(d)) }
func (d display) socket() string { return "/tmp/.X11-unix/X" + strconv.Itoa(int(d)) }

func (d display) taken() bool {
	_, err := os.Lstat(d.socket())
	return err == nil
}

// open leaves whatever it has started to close, also when it fails.
func (x *xDesktop) open(ctx context.Context) error {
	ready, readyIn, err := os.Pipe()
	if err != nil {
		return err
	}
	defer func() { _ = ready.Close() }()
	x.server, err = supervise.New(readyIn)
	_ = readyIn.Close()
	if err != nil {
		return err
	}
	cookie := x11.NewCookie()
	if err := x.makeFolder(cookie); err != nil {
		return lang.Errorf("make its private folder: %w", err)
	}
	x.env = baseEnvironment(ctx, x.folder)
	if err := x.startServer(ctx, ready); err != nil {
		return err
	}
	if x.conn, err = x11.Dial(ctx, x.display.socket(), cookie); err != nil {
		return x.startFailure("Xvfb", err)
	}
	go func() {
		<-x.server.Done() // without its window manager, too, the desktop is of no use
		x.conn.Close()
	}()
	if err := x.startManager(ctx); err != nil {
		return x.startFailure("openbox", err)
	}
	// The layouts load while the window manager starts. If it dies, that is why they did not.
	x.keyboard, err = x11.NewKeyboard(x.conn, func() error { return x.loadLayouts(ctx) })
	if managerErr := x.conn.AwaitManager(ctx); managerErr != nil {
		return x.startFailure("openbox", managerErr)
	}
	if err != nil {
		return err
	}
	// Openbox leaves what it is sent while loading unhandled until another event wakes it, so it is asked until it
	// answers. The wait fails only with the connection, which every other call reports.
	go func() { _ = x.conn.SyncManager(context.WithoutCancel(ctx)) }()
	// In the middle of the screen, the pointer would hover over every new window.
	return errors.Join(x.conn.PaintRoot(rootColour), x.conn.Move(x.options.Size.Sub(image.Pt(1, 1))))
}

func (x *xDesktop) makeFolder(cookie x11.Cookie) error {
	temp, err := filepath.Abs(os.TempDir())
	if err != nil {
		return err
	}
	if x.folder, err = os.MkdirTemp(temp, "oko-desktop-"); err != nil {
		return err
	}
	x.server.Own(x.folder)
	files, _ := fs.Sub(settings, "settings") // the name is valid
	return errors.Join(
		os.CopyFS(x.folder, files),
		os.Mkdir(filepath.Join(x.folder, "state"), 0o700),
		os.Mkdir(filepath.Join(x.folder, "run"), 0o700),
		os.WriteFile(x.authority(), cookie.Authority(), 0o600),
	)
}

func (x *xDesktop) authority() string { return filepath.Join(x.folder, "Xauthority") }

// startServer returns when Xvfb has written its number to the ready pipe, which it does once it takes clients.
func (x *xDesktop) startServer(ctx context.Context, ready *os.File) error {
	size := x.options.Size
	_, err := x.startIn(ctx, x.server, Command{Args: []string{
		"Xvfb", x.display.String(), "-displayfd", "3", "-auth", x.authority(), "-nolisten", "tcp", "-noreset",
		"-screen", "0", fmt.Sprintf("%dx%dx24", size.X, size.Y), "-dpi", "96", "-s", "0",
	}})
	if err != nil {
		return x.startFailure("Xvfb", err)
	}
	defer context.AfterFunc(ctx, func() { _ = ready.Close() })()
	if _, err := bufio.NewReader(ready).ReadString('\n'); err != nil {
		select {
		case <-ctx.Done():
			return x.startFailure("Xvfb", ctx.Err())
		case <-x.server.Done():
		}
		if x.server.Status().Signaled() {
			x.server.Own(x.display.socket())
		} else if x.display.taken() {
			return errors.Join(errDisplayTaken, x.startFailure("Xvfb", err))
		}
		return x.startFailure("Xvfb", err)
	}
	x.server.Own(x.display.socket()) // a killed Xvfb leaves it behind
	return nil
}

func (x *xDesktop) loadLayouts(ctx context.Context) error {
	printed, err := runBriefly(ctx, x.environment(nil), "setxkbmap", "-layout", x11.Layouts)
	if err != nil {
		return withOutput("setxkbmap", errors.Join(err, ctx.Err()), printed)
	}
	return nil
}

func (x *xDesktop) startManager(ctx context.Context) error {
	_, err := x.startIn(ctx, x.server, Command{
		Args: []string{"openbox", "--sm-disable", "--config-file", filepath.Join(x.folder, "config", "openbox", "rc.xml")},
		Env: []string{
			"XDG_CACHE_HOME=" + filepath.Join(x.folder, "cache"), // where it keeps a log
			// Otherwise it parses the locale's compose table again after each change of a key, and stalls for seconds.
			"XCOMPOSEFILE=" + os.DevNull,
		},
	})
	return err
}

// startFailure describes a failure of Xvfb or Openbox: by its exit, if that is what caused err, and in its own words.
func (x *xDesktop) startFailure(name string, err error) error {
	select {
	case <-x.server.Done():
		err = errors.New(exitOf(x.server.Status()).String())
	default:
	}
	return withOutput(name, err, x.server.Output())
}

func withOutput(name string, err error, printed string) error {
	if printed = strings.TrimSpace(printed); printed != "" {
		return lang.Errorf("%s failed: %w; it printed:\n%s", name, err, printed)
	}
	return lang.Errorf("%s failed: %w", name, err)
}

// runBriefly runs a tool that ends by itself within moments, out of reach of the terminal's signals.
func runBriefly(ctx context.Context, env []string, name string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Env, cmd.SysProcAttr, cmd.WaitDelay = env, &syscall.SysProcAttr{Setsid: true}, time.Second
	printed, err := cmd.CombinedOutput()
	return string(printed), err
}
