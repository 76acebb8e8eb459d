package config

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"time"

	"oko/internal/lang"
	"oko/internal/meaning"
	"oko/internal/secret"
	"oko/internal/strictyaml"
)

// Server is the `server:` section: what `oko serve` and `oko mcp` offer, and to whom.
type Server struct {
	Addr string `json:"addr"`
	// Hosts are the names by which the server is reached, besides loopback and the host of Addr.
	Hosts   []string          `json:"hosts"`
	TLS     TLS               `json:"tls"`
	Limits  ServerLimits      `json:"limits"`
	Targets map[string]Target `json:"targets"`
	Tokens  []Token           `json:"tokens"`
}

// TLS names the PEM files of the server's certificate.
type TLS struct {
	Cert string `json:"cert"`
	Key  string `json:"key"`
}

// ServerLimits bound what callers can take of the machine.
type ServerLimits struct {
	// Queue is how many jobs may wait, and Cases how many cases one job may hold.
	Queue int `json:"queue"`
	Cases int `json:"cases"`
	// Desktops is how many jobs and open applications may run at once.
	Desktops int `json:"desktops"`
	// Body is the size of a request, in bytes.
	Body int64 `json:"body"`
	// Idle is how long an application or a question waits for its caller.
	Idle Duration `json:"idle"`
	// Keep is how long a job's files stay after its end. Zero is for ever.
	Keep Duration `json:"keep"`
}

var defaultServer = Server{
	Addr:   "127.0.0.1:8765",
	Limits: ServerLimits{Queue: 256, Cases: 200, Desktops: 2, Body: 16 << 20, Idle: Duration{10 * time.Minute}},
}

// Target describes what is tested, as the command line's flags of the same names do.
type Target struct {
	App          string   `json:"app"`
	Base         string   `json:"base"`
	WorkerConfig string   `json:"workerConfig"`
	Practice     string   `json:"practice"`
	Faults       []string `json:"faults"`
	Seed         int64    `json:"seed"`
	// BootstrapUser logs in to 1C as a temporary user with every role.
	BootstrapUser bool `json:"allowBootstrapUser"`
	// TestClient, if set, replaces the base's back end.
	TestClient string `json:"testClient"`
}

// BuiltIn is the Practice that has no file.
const BuiltIn = "built-in"

// Kinds counts the kinds of target that are named. A usable description has one.
func (t Target) Kinds() int {
	return len(slices.DeleteFunc([]string{t.App, t.Base + t.WorkerConfig, t.Practice}, func(s string) bool { return s == "" }))
}

// Token is one caller of the server and all that it may do.
type Token struct {
	Name  string `json:"name"`
	Token string `json:"token"`
	// Targets names entries of the server's targets. Left out, it is all of them.
	Targets []string `json:"targets"`
	// Secrets are the variables that its tasks and scenarios may refer to.
	Secrets []string `json:"secrets"`
	// Folder holds the scenarios and pictures that it may read and write.
	Folder string `json:"folder"`
	Allow  Allow  `json:"allow"`
	// Attended says that a person holds the token, who may allow a single write and take over the desktop.
	Attended bool `json:"attended"`
	// Callback is where each finished case is posted, with CallbackToken as its bearer token.
	Callback      string `json:"callback"`
	CallbackToken string `json:"callbackToken"`
}

// Allow is the most that may be done to a base, written as reads, writes or deletes.
type Allow struct{ meaning.Risk }

var allowances = []string{meaning.Harmless: "reads", meaning.Writes: "writes", meaning.Deletes: "deletes"}

// UnmarshalText implements encoding.TextUnmarshaler.
func (a *Allow) UnmarshalText(text []byte) error {
	i := slices.Index(allowances, string(text))
	if i < 0 {
		return lang.Errorf("%.40q is not an allowance: use reads, writes or deletes", text)
	}
	a.Risk = meaning.Risk(i)
	return nil
}

func (a Allow) String() string { return allowances[a.Risk] }

// The callers that no token of the file may be named after.
const (
	// DefaultCaller holds OKO_TOKEN, or the token that the server made up.
	DefaultCaller = "default"
	StdioCaller   = "stdio"
)

// A token's name is also a folder's, on file systems that ignore case.
var tokenName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,39}$`)

func (s Server) check(node *strictyaml.Node, problems *strictyaml.Problems) {
	if l := s.Limits; min(l.Queue, l.Cases, l.Desktops) < 1 || l.Body < 1 || l.Idle.Duration <= 0 {
		problems.Addf(node.Get("limits"), "the server's limits must be above zero")
	}
	if (s.TLS.Cert == "") != (s.TLS.Key == "") {
		problems.Addf(node.Get("tls"), "tls needs both cert and key")
	}
	for name, target := range s.Targets {
		if target.Kinds() != 1 {
			problems.Addf(cmp.Or(node.Get("targets").Get(name), node), "a target needs one of app, base, workerConfig and practice")
		}
	}
	taken := []string{DefaultCaller, StdioCaller}
	for i, entry := range node.Get("tokens").Items() {
		if i >= len(s.Tokens) {
			break
		}
		token := s.Tokens[i]
		switch {
		case !tokenName.MatchString(token.Name) || token.Token == "":
			problems.Addf(entry, "a token needs its token and a name of up to 40 small Latin letters, digits, - and _")
		case slices.Contains(taken, token.Name):
			problems.Addf(entry.Get("name"), "the name %s is taken", token.Name)
		}
		taken = append(taken, token.Name)
		if token.Callback != "" && len(secret.Names(token.Callback)) == 0 && !isWebAddress(token.Callback) {
			problems.Addf(entry.Get("callback"), "callback must be an http or https address")
		}
	}
}

func isWebAddress(text string) bool {
	address, err := url.Parse(text)
	return err == nil && address.Host != "" && (address.Scheme == "http" || address.Scheme == "https")
}

// Filled returns the token with its placeholders replaced.
func (t Token) Filled(vault *secret.Vault) (Token, error) {
	if err := fill(vault, &t.Token, &t.Callback, &t.CallbackToken); err != nil {
		return t, lang.Errorf("token %s: %w", t.Name, err)
	}
	if t.Callback != "" && !isWebAddress(t.Callback) {
		return t, lang.Errorf("token %s: callback must be an http or https address", t.Name)
	}
	return t, nil
}

// locate makes the section's paths relative to its file.
func (s *Server) locate(beside func(string) string) {
	s.TLS = TLS{beside(s.TLS.Cert), beside(s.TLS.Key)}
	for name, target := range s.Targets {
		if target.WorkerConfig = beside(target.WorkerConfig); target.Practice != BuiltIn {
			target.Practice = beside(target.Practice)
		}
		s.Targets[name] = target
	}
	for i, token := range s.Tokens {
		s.Tokens[i].Folder = beside(cmp.Or(token.Folder, FolderOf(token.Name)))
	}
}

// FolderOf is the folder of a caller that has no other.
func FolderOf(caller string) string { return "oko-scenarios/" + caller }
