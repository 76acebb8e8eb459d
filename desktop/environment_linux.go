package desktop

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// inherited names the caller's variables that programs see, besides those of the locale. The rest may hold secrets
// or lead to the user's own desktop.
var inherited = strings.Fields(`PATH HOME USER LOGNAME SHELL TZ TMPDIR LANGUAGE LOCPATH LD_LIBRARY_PATH
	XDG_DATA_DIRS XDG_CONFIG_DIRS XDG_CACHE_HOME FONTCONFIG_FILE FONTCONFIG_PATH`)

func baseEnvironment(ctx context.Context, folder string) []string {
	var env, locale []string
	for _, entry := range os.Environ() {
		switch name, _, _ := strings.Cut(entry, "="); {
		case slices.Contains(inherited, name):
			env = append(env, entry)
		case name == "LANG" || strings.HasPrefix(name, "LC_"):
			locale = append(locale, entry)
		}
	}
	if !isUTF8(ctx, slices.Concat(env, locale)) {
		locale = []string{"LANG=C.UTF-8"}
	}
	return slices.Concat(env, locale, []string{
		"XDG_CONFIG_HOME=" + filepath.Join(folder, "config"),
		"XDG_DATA_HOME=" + filepath.Join(folder, "data"),
		"XDG_STATE_HOME=" + filepath.Join(folder, "state"),
		"XDG_RUNTIME_DIR=" + filepath.Join(folder, "run"),
		"DBUS_SESSION_BUS_ADDRESS=disabled:", // left unset, it makes programs launch a bus
		"GSETTINGS_BACKEND=memory",
		"GIO_USE_VFS=local",
		"NO_AT_BRIDGE=1",
		"GDK_BACKEND=x11",
		"GTK_IM_MODULE=gtk-im-context-simple",
		"GTK_OVERLAY_SCROLLING=0",
		"QT_QPA_PLATFORM=xcb",
	})
}

// isUTF8 asks the C library, because a locale with UTF-8 in its name is plain ASCII where it is not installed.
func isUTF8(ctx context.Context, env []string) bool {
	if len(env) == 0 {
		return false
	}
	printed, err := runBriefly(ctx, env, "locale", "charmap")
	return err == nil && printed == "UTF-8\n"
}

// environment returns the base environment with overrides on top, and the display on top of those.
func (x *xDesktop) environment(overrides []string) []string {
	layers := slices.Concat(x.env, overrides, []string{"DISPLAY=" + x.display.String(), "XAUTHORITY=" + x.authority()})
	return (&exec.Cmd{Env: layers}).Environ() // keeps the last value of each name
}
