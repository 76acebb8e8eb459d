package onec

import (
	"regexp"
	"slices"
	"strings"
)

// option is one item of a command line: a switch with its value, or any other argument.
type option struct {
	// name is the usual spelling of a switch that is known, and flag the spelling used. For any other
	// argument both are empty, and value is all of it.
	name, flag, value string
	// separate says that the value is an argument of its own.
	separate bool
	secret   bool
}

type options []option

// valued is a switch that takes a value.
type valued struct {
	name   string
	secret bool
	// attached tells a value written right after the switch from the rest of a longer switch's name.
	// With nil, anything is a value: /PSomething has to be taken for a password.
	attached *regexp.Regexp
}

var (
	notAName   = regexp.MustCompile(`[^A-Za-z+-]`)
	hasSlash   = regexp.MustCompile(`[\\/]`)
	afterEqual = regexp.MustCompile(`^=`)

	// A name comes before any that is its prefix.
	valuedSwitches = []valued{
		{"/WSP", true, nil}, {"/WSN", true, nil}, {"/WS", true, notAName}, {"/UC", true, nil}, {"/AccessToken", true, nil},
		{"/IBConnectionString", true, notAName}, {"/F", true, notAName}, {"/S", true, hasSlash}, {"/N", true, nil}, {"/P", true, nil},
		{"-PSrv", true, nil}, {"-PUser", true, nil}, {"-PPwd", true, nil},
		{"--password", true, afterEqual}, {"--token", true, afterEqual}, {"--user", true, afterEqual},
		{"--server", true, afterEqual}, {"--database-path", true, afterEqual},
		{"/Out", false, notAName}, {"/C", false, notAName}, {"-TPort", false, notAName},
		{"/Execute", false, notAName}, {"/URL", false, notAName}, {"/IBName", false, notAName},
	}

	quietSwitches      = []string{"/DisableStartupDialogs", "/DisableStartupMessages", "/DisableSplash"}
	bareSwitches       = append([]string{"/TestClient", "/TestManager", "-NoTruncate", "/NoProxy", "/Proxy"}, quietSwitches...)
	connectionSwitches = []string{"/F", "/S", "/WS", "/IBConnectionString", "/IBName"}
	// ownSwitches are set by Oko alone.
	ownSwitches = []string{"/TestClient", "/TestManager", "-TPort", "/Out", "-NoTruncate"}

	unixPath = regexp.MustCompile(`^/[a-z][\w.-]+/`)
	// Where a password or a name could be meant, only these folders make a path.
	systemPath = regexp.MustCompile(`^/(proc|private|nix|net|nfs)/`)

	quotedArgument = regexp.MustCompile(`^([/-][A-Za-z]+)?(".*")$`)
)

// parseOptions groups arguments, which do not include the program. The secretFlags take secret values.
func parseOptions(args, secretFlags []string) options {
	var parsed options
	for i := 0; i < len(args); i++ {
		o, wantsValue := parseOption(args[i], secretFlags)
		if wantsValue && i+1 < len(args) && !containsFold(bareSwitches, args[i+1]) {
			i++
			o.value, o.separate = args[i], true
		}
		parsed = append(parsed, o)
	}
	return parsed
}

func parseOption(arg string, secretFlags []string) (o option, wantsValue bool) {
	for _, name := range bareSwitches {
		if strings.EqualFold(arg, name) {
			return option{name: name, flag: arg}, false
		}
	}
	// The user's flags come first: /Pin 1234 is theirs, and not the password "in".
	var switches []valued
	for _, flag := range secretFlags {
		if !slices.ContainsFunc(valuedSwitches, func(s valued) bool { return s.secret && strings.EqualFold(s.name, flag) }) {
			switches = append(switches, valued{name: flag, secret: true})
		}
	}
	for _, s := range append(switches, valuedSwitches...) {
		if len(arg) < len(s.name) || !strings.EqualFold(arg[:len(s.name)], s.name) {
			continue
		}
		flag, value := arg[:len(s.name)], arg[len(s.name):]
		if value != "" && !s.takesAttached(arg, value) {
			continue
		}
		wantsValue = value == ""
		if rest, ok := strings.CutPrefix(value, "="); ok && s.name[0] != '/' {
			flag, value = flag+"=", rest
		}
		return option{name: s.name, flag: flag, value: value, secret: s.secret}, wantsValue
	}
	return option{value: arg}, false
}

func (s valued) takesAttached(arg, value string) bool {
	if s.attached == nil {
		return !systemPath.MatchString(arg)
	}
	return s.attached.MatchString(value) && (value[0] == '/' || !unixPath.MatchString(arg))
}

// unquoteArgument takes off the quotes of /F"C:\My base" or "text", which belong to a command line written
// as one string. A quoted value becomes part of one argument.
func unquoteArgument(arg string) string {
	match := quotedArgument.FindStringSubmatch(arg)
	if match == nil || match[2] == `""` {
		// Empty quotes stay, or the switch would take the next argument for its value.
		return arg
	}
	return match[1] + unquote(match[2])
}

func (o option) is(names ...string) bool { return o.name != "" && containsFold(names, o.name) }

func (o option) empty() bool { return o.value == "" || o.value == `""` }

func (list options) has(names ...string) bool { return list.index(names...) >= 0 }

func (list options) index(names ...string) int {
	return slices.IndexFunc(list, func(o option) bool { return o.is(names...) })
}

func (list options) without(names ...string) options {
	return slices.DeleteFunc(slices.Clone(list), func(o option) bool { return o.is(names...) })
}

// normalised spells options as every build of the platform is known to take them: an empty value is left
// out with its switch, and /S, /N and /P are joined to their values.
func (list options) normalised() options {
	var kept options
	for _, o := range list {
		if o.empty() && !o.is(bareSwitches...) {
			continue
		}
		o.separate = o.separate && !o.is("/S", "/N", "/P")
		kept = append(kept, o)
	}
	return kept
}

// withLogin replaces the user and the password, unless user is empty.
func (list options) withLogin(user, password string) options {
	if user == "" {
		return list
	}
	return list.without("/N", "/P").inserting(attached("/N", user), attached("/P", password))
}

// quiet adds the switches that keep start-up dialogs away, where they are missing.
func (list options) quiet() options {
	for _, name := range quietSwitches {
		if !list.has(name) {
			list = list.inserting(attached(name, ""))
		}
	}
	return list
}

// inserting adds options before the testing switches, or else at the end.
func (list options) inserting(more ...option) options {
	at := list.index("/TestClient", "/TestManager")
	if at < 0 {
		at = len(list)
	}
	return slices.Concat(list[:at], more, list[at:])
}

func attached(name, value string) option {
	o, _ := parseOption(name, nil)
	o.value = value
	return o
}

func separate(name, value string) option {
	o := attached(name, value)
	o.separate = true
	return o
}

func (list options) arguments() []string {
	var args []string
	for _, o := range list {
		if o.separate {
			args = append(args, o.flag, o.value)
		} else {
			args = append(args, o.flag+o.value)
		}
	}
	return args
}
