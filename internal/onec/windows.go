package onec

import (
	"image"
	"regexp"
	"slices"
	"strings"
)

// bare matches a value that needs no quotes. Outside quotes, / or - could be taken for the start of a switch.
var bare = regexp.MustCompile(`^[\pL\pN_.]*$`)

// CommandLine spells the Client or the Manager as 1C reads it on Windows, which is not as the C runtime does:
// only the value of a switch is quoted, a quote in it is doubled, and a backslash escapes nothing.
func (p Plan) CommandLine(args []string) string {
	list := parseOptions(args[1:], p.secretFlags)
	for i, o := range list {
		// Any other argument may be a switch, which quotes would hide.
		needsQuotes := !bare.MatchString(o.value) && (o.name != "" || strings.ContainsAny(o.value, " \t\r\n\""))
		if needsQuotes || o.value == "" && (o.separate || o.name == "") {
			list[i].value = `"` + strings.ReplaceAll(o.value, `"`, `""`) + `"`
		}
	}
	return strings.Join(append([]string{`"` + args[0] + `"`}, list.arguments()...), " ")
}

// A window of this size is no splash and no start-up dialog.
var smallestMainWindow = image.Pt(700, 450)

// IsMainWindow tells a client's main window by its Win32 class, and by its size where the class does not say.
func IsMainWindow(class string, size image.Point) bool {
	switch class {
	case "V8TopLevelFrameSDI", "V8TopLevelFrame":
		return true
	case "V8TopLevelFrameSDIsec", "V8Window", "V8ConfirmationWindowTaxi", "V8NewLocalFrameBaseWnd":
		return false
	}
	return size.X >= smallestMainWindow.X && size.Y >= smallestMainWindow.Y
}

// StallsWhenHidden reports whether the client is of platform 8.5 or later, whose test calls are reported to hang now and
// then on a hidden Windows desktop. It is false for a program whose folder does not name its version.
func (p Plan) StallsWhenHidden() bool {
	return slices.Compare(versionNumbers(versionOf(p.Client[0])), []int{8, 5}) >= 0
}
