package onec

import (
	"encoding/base64"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"oko/internal/secret"
	"oko/testclient/bridge"
)

const stars = "***"

var (
	// loginPair finds a login in a connection string or in the text after /C.
	loginPair = regexp.MustCompile(`(?i)\b((?:Usr|Pwd|Password|WSN|WSP)\s*=\s*)("(?:[^"]|"")*"|[^;]*)`)
	// secretName says that a variable or a placeholder holds a secret, wherever it is used.
	secretName = regexp.MustCompile(`(?i)passw|secret|token`)
)

// Masked returns a command line as a report may show it.
func (p Plan) Masked(args []string) []string {
	var program []string
	for _, command := range [][]string{p.Client, p.Manager} {
		if program == nil && len(args) > 0 && len(command) > 0 && args[0] == command[0] {
			program, args = args[:1], args[1:]
		}
	}
	vault := secret.NewVault(nil)
	vault.Hide(p.Secrets...)
	list := parseOptions(args, p.secretFlags)
	for i, o := range list {
		switch {
		case o.secret && o.value != "":
			list[i].value = stars
		case o.name != "" || !plainSwitch.MatchString(o.value):
			list[i].value = vault.Mask(loginPair.ReplaceAllString(o.value, "${1}"+stars))
		}
	}
	return slices.Concat(program, list.arguments())
}

var plainSwitch = regexp.MustCompile(`^/[A-Za-z]+[+-]?$`)

// secrets collects the texts to mask, with the parts of them that a message may quote on their own.
type secrets []string

func (s *secrets) add(values ...string) { *s = append(*s, values...) }

func (s secrets) list() []string {
	kept := slices.DeleteFunc(slices.Clone(s), func(value string) bool { return strings.TrimSpace(unquote(value)) == "" })
	slices.Sort(kept)
	return slices.Compact(kept)
}

func (s *secrets) addOptions(list options) {
	for _, o := range list {
		if o.secret {
			s.add(o.value, unquote(o.value))
		}
		for _, match := range loginPair.FindAllStringSubmatch(o.value, -1) {
			s.add(unquote(strings.TrimSpace(match[2])))
		}
		switch {
		case o.is("/F"):
			s.addPlace(Base{File: o.value})
		case o.is("/S"):
			s.addPlace(Base{Server: o.value})
		case o.is("/WS"):
			s.addPlace(Base{Web: o.value})
		case o.is("/IBConnectionString"):
			base, _ := parseConnection(o.value) // One that cannot be read is masked as a whole.
			s.addPlace(base)
		}
	}
}

func (s *secrets) addPlace(b Base) {
	// The platform's messages spell Windows paths with either slash.
	for _, place := range []string{strings.TrimRight(b.File, `\/`), b.Server} {
		if strings.Trim(place, ".") != "" {
			s.add(place, strings.ReplaceAll(place, `\`, "/"))
		}
	}
	if end := strings.LastIndexAny(b.Server, `\/`); end > 0 {
		// A cluster may be given as several addresses, each with a protocol and a port.
		for host := range strings.SplitSeq(b.Server[:end], ",") {
			s.addHost(&url.URL{Host: strings.TrimPrefix(strings.TrimSpace(host), "tcp://")})
		}
	}
	s.addAddress(b.Web)
}

func (s *secrets) addAddress(text string) {
	s.add(text, strings.TrimRight(text, "/"))
	address, err := url.Parse(text)
	if err != nil {
		return
	}
	s.addHost(address)
	if address.User != nil {
		password, _ := address.User.Password()
		s.addLogin(address.User.Username(), password)
	}
}

func (s *secrets) addHost(address *url.URL) {
	if address.Port() != "" {
		s.add(address.Host)
	}
	// The name of the machine itself gives nothing away, and Oko's own addresses have it too.
	host := address.Hostname()
	if ip, _ := netip.ParseAddr(host); !ip.IsLoopback() && !strings.EqualFold(host, "localhost") {
		s.add(host, strings.ToLower(host))
	}
}

func (s *secrets) addLogin(user, password string) {
	s.add(user, password)
	if user != "" {
		s.add(base64.StdEncoding.EncodeToString([]byte(user + ":" + password)))
	}
}

func (s *secrets) addEndpoint(e *bridge.Endpoint) {
	s.addAddress(e.URL)
	s.addLogin(e.User, e.Password)
	for name, value := range e.Headers {
		s.add(value)
		if _, token, ok := strings.Cut(value, " "); ok && strings.HasSuffix(strings.ToLower(name), "authorization") {
			s.add(token)
		}
	}
}
