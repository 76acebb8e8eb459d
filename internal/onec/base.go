package onec

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"oko/internal/lang"
	"oko/internal/strictyaml"
)

// The kinds of client.
const (
	Thin  = "thin"
	Thick = "thick"
)

// The TestClient back ends.
const (
	BridgeBackEnd = "bridge"
	ClientMCP     = "clientmcp"
)

// Base is an infobase and the way to enter it. It is also an entry under `bases:` in oko.yaml.
type Base struct {
	// Exactly one of File, Server (host\base) and Web is set.
	File   string `json:"file,omitempty"`
	Server string `json:"server,omitempty"`
	Web    string `json:"web,omitempty"`

	User     string `json:"user,omitempty"`
	Password string `json:"password,omitempty"`
	// Platform is a version or its prefix, a folder, or an executable. Empty means the newest installed.
	Platform string `json:"platform,omitempty"`
	// Client is Thin or Thick. Empty means thin where it is installed.
	Client string   `json:"client,omitempty"`
	Args   []string `json:"args,omitempty"`
	// Bridge is nil for a base that is driven by sight alone.
	Bridge        *Bridge `json:"bridge,omitempty"`
	TemporaryUser bool    `json:"temporaryUser,omitempty"`
	// TestClient is BridgeBackEnd or ClientMCP. Empty means the bridge, if there is one.
	TestClient string `json:"testClient,omitempty"`
}

// Bridge is the HTTP service of CodexTestBridge in a base.
type Bridge struct {
	URL string `json:"url"`
	// User defaults to the base's, and so does Password unless User names somebody else.
	User     string            `json:"user,omitempty"`
	Password string            `json:"password,omitempty"`
	Headers  map[string]string `json:"headers,omitempty"`
}

var serverAndBase = regexp.MustCompile(`^.*[^\\/][\\/][^\\/]+$`)

// Check reports all that is wrong with the entry, without repeating its values.
func (b Base) Check() error {
	var problems []error
	report := func(wrong bool, problem error) {
		if wrong {
			problems = append(problems, problem)
		}
	}
	places := slices.DeleteFunc([]string{b.File, b.Server, b.Web}, func(place string) bool { return place == "" })
	report(len(places) != 1, lang.Errorf(`give exactly one of "file", "server" and "web"`))
	report(b.Server != "" && !serverAndBase.MatchString(b.Server),
		lang.Errorf(`"server" must be host\base; in YAML, write it with no quotes or in single ones`))
	report(b.Web != "" && !isWebAddress(b.Web), lang.Errorf(`"web" must be an http:// or https:// address`))
	report(b.Web != "" && b.Client == Thick, lang.Errorf("a web base opens only in the thin client"))
	report(b.Client != "" && b.Client != Thin && b.Client != Thick, lang.Errorf(`"client" must be thin or thick`))
	report(b.Password != "" && b.User == "", lang.Errorf(`"password" needs a "user"`))
	report(b.Bridge != nil && !isWebAddress(b.Bridge.URL), lang.Errorf(`the bridge's "url" must be an http:// or https:// address`))
	report(b.TemporaryUser && b.Bridge == nil, lang.Errorf(`"temporaryUser" needs a "bridge", through which the user is created`))
	report(!slices.Contains([]string{"", BridgeBackEnd, ClientMCP}, b.TestClient), lang.Errorf(`"testClient" must be bridge or clientmcp`))
	report(b.TestClient == BridgeBackEnd && b.Bridge == nil, lang.Errorf(`the bridge back end needs a "bridge"`))
	for _, o := range parseOptions(b.Args, nil) {
		report(o.is(ownSwitches...) || o.is("/C") && b.Bridge != nil && b.TestClient != ClientMCP, lang.Errorf(`remove %s from "args": Oko sets it`, o.name))
	}
	return errors.Join(problems...)
}

func isWebAddress(text string) bool {
	address, err := url.Parse(text)
	return err == nil && address.Hostname() != "" && (address.Scheme == "http" || address.Scheme == "https")
}

// bridgeLogin is who the bridge's requests are made as.
func (b Base) bridgeLogin() (user, password string) {
	if b.Bridge.User != "" && b.Bridge.User != b.User {
		return b.Bridge.User, b.Bridge.Password
	}
	return b.User, cmp.Or(b.Bridge.Password, b.Password)
}

// listed is a base as one of the sources lists it.
type listed struct {
	names []string
	// where is the file and line, for messages.
	where string
	base  Base
	// err spoils this entry alone, so that it does not keep the user from the others.
	err error
}

// source lists the bases of one kind of file, and the places that it looked in.
type source func() (bases []listed, places []string, err error)

// FindBase looks for a base in oko.yaml's entries, then in test-databases.json, then in 1C's own lists.
// Case is ignored. An empty databasesFile means the usual places.
func FindBase(name string, configured map[string]Base, databasesFile string, h Host) (Base, error) {
	if strings.TrimSpace(name) == "" {
		return Base{}, lang.Errorf("the name of the base is empty")
	}
	var known, looked []string
	for _, list := range h.sources(configured, databasesFile) {
		bases, places, err := list()
		if err != nil {
			return Base{}, lang.Errorf("look for the base %q: %w", name, err)
		}
		if matches := named(name, bases); len(matches) > 0 {
			return h.onlyBase(name, matches)
		}
		looked = append(looked, places...)
		for _, entry := range bases {
			known = append(known, entry.names...)
		}
	}
	return Base{}, lang.Errorf("no base is named %q (looked in %s)%s", name, strings.Join(looked, ", "), suggest(name, known))
}

// BaseNames lists the names that FindBase knows, passing over a list that cannot be read.
func BaseNames(configured map[string]Base, databasesFile string, h Host) []string {
	var names []string
	for _, list := range h.sources(configured, databasesFile) {
		bases, _, _ := list()
		for _, entry := range bases {
			names = append(names, entry.names...)
		}
	}
	return names
}

func (h Host) sources(configured map[string]Base, databasesFile string) []source {
	return []source{
		func() ([]listed, []string, error) { return configuredBases(configured), []string{"oko.yaml"}, nil },
		func() ([]listed, []string, error) { return h.testDatabases(databasesFile) },
		h.infobases,
	}
}

func configuredBases(configured map[string]Base) []listed {
	var bases []listed
	for _, name := range slices.Sorted(maps.Keys(configured)) {
		bases = append(bases, listed{names: []string{name}, where: fmt.Sprintf("oko.yaml (%s)", name), base: configured[name]})
	}
	return bases
}

func named(name string, bases []listed) []listed {
	return slices.DeleteFunc(slices.Clone(bases), func(entry listed) bool {
		return !containsFold(entry.names, strings.TrimSpace(name))
	})
}

func containsFold(texts []string, wanted string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.EqualFold(text, wanted) })
}

func (h Host) onlyBase(name string, matches []listed) (Base, error) {
	if len(matches) > 1 {
		const mostShown = 10
		var places []string
		for _, match := range matches[:min(len(matches), mostShown)] {
			places = append(places, match.where)
		}
		if len(matches) > mostShown {
			places = append(places, "…")
		}
		return Base{}, lang.Errorf("%d bases are named %q: %s; rename one", len(matches), name, strings.Join(places, ", "))
	}
	base, err := matches[0].base, matches[0].err
	if err == nil {
		err = base.Check()
	}
	if err != nil {
		return Base{}, lang.Errorf("%s: the base %q: %w", matches[0].where, name, err)
	}
	if base.File != "" {
		base.File = h.resolve(h.WorkDir, base.File)
	}
	if base.Web != "" {
		base.Client = Thin
	}
	return base, nil
}

// suggest offers a name that is spelt alike or, since display names are long, those that hold the given one.
func suggest(name string, known []string) string {
	if near := strictyaml.DidYouMean(name, known); near.String() != "" {
		return near.In(lang.Current())
	}
	var holding []string
	for _, candidate := range slices.Compact(slices.Sorted(slices.Values(known))) {
		if len(holding) < 3 && strings.Contains(strings.ToLower(candidate), strings.ToLower(name)) {
			holding = append(holding, fmt.Sprintf("%q", candidate))
		}
	}
	if len(holding) == 0 {
		return ""
	}
	return lang.Sprintf("; did you mean %s?", strings.Join(holding, lang.Text(" or ")))
}
