package bridge

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"errors"
	"html"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"oko/internal/lang"
)

const (
	defaultTimeout = 30 * time.Second
	maxBodyBytes   = 32 << 20
	excerptRunes   = 200
)

// Endpoint says where the bridge's HTTP service is and how to sign in.
type Endpoint struct {
	// URL is the base address, such as http://host/base/hs/codex-test.
	URL, User, Password string
	Headers             map[string]string
	// Timeout bounds one command. Zero is 30 s.
	Timeout time.Duration
}

// Service sends commands to the bridge in one infobase. It uses no proxy and follows no redirect.
type Service struct {
	url      string
	endpoint Endpoint
	http     *http.Client
	secrets  *regexp.Regexp
}

// NewService checks the endpoint. It sends nothing.
func NewService(endpoint Endpoint) (*Service, error) {
	address, err := url.Parse(strings.TrimSpace(endpoint.URL))
	if err != nil || address.Hostname() == "" || (address.Scheme != "http" && address.Scheme != "https") {
		return nil, lang.Errorf("the bridge's address must look like http://host/base/hs/codex-test")
	}
	if address.User != nil && endpoint.User == "" {
		endpoint.User = address.User.Username()
		endpoint.Password, _ = address.User.Password()
	}
	address.User = nil
	if endpoint.Timeout <= 0 {
		endpoint.Timeout = defaultTimeout
	}
	return &Service{
		url:      address.JoinPath("command").String(),
		endpoint: endpoint,
		secrets:  secretsOf(endpoint, address),
		http: &http.Client{
			// The bridge opens a 1C session for every call, so a kept connection would save little.
			Transport:     &http.Transport{DisableKeepAlives: true},
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}, nil
}

// secretsOf matches whatever of the endpoint a server might echo.
func secretsOf(endpoint Endpoint, address *url.URL) *regexp.Regexp {
	secrets := []string{address.String(), address.Host, address.Hostname(), endpoint.User, endpoint.Password}
	if endpoint.User != "" {
		secrets = append(secrets, base64.StdEncoding.EncodeToString([]byte(endpoint.User+":"+endpoint.Password)))
	}
	if path := strings.Trim(address.Path, "/"); path != "" {
		secrets = append(secrets, "/"+path)
	}
	for _, value := range endpoint.Headers {
		secrets = append(secrets, value)
	}
	secrets = slices.DeleteFunc(secrets, func(s string) bool { return s == "" })
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for i, secret := range secrets {
		secrets[i] = regexp.QuoteMeta(strings.ToValidUTF8(secret, "?"))
	}
	return regexp.MustCompile("(?i)" + strings.Join(secrets, "|"))
}

// Command sends one request, a JSON object with a "command" field, and returns the answer of up to 32 MiB.
// The error is a *CommandError when the bridge said ok:false, and an *UnavailableError when something
// else answered or nothing did.
func (s *Service) Command(ctx context.Context, request json.RawMessage) (json.RawMessage, error) {
	if !isObject(request) {
		return nil, lang.Errorf("a bridge command must be a JSON object")
	}
	status, body, err := s.post(ctx, request)
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, &UnavailableError{Status: status, Cause: s.transportCause(err)}
	case len(body) > maxBodyBytes:
		return nil, &UnavailableError{Status: status, Cause: lang.Sprintf("the answer is larger than %d MiB", maxBodyBytes>>20)}
	}
	return s.interpret(status, bytes.TrimSpace(body))
}

func (s *Service) post(ctx context.Context, body []byte) (int, []byte, error) {
	ctx, cancel := context.WithTimeout(ctx, s.endpoint.Timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.url, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if s.endpoint.User != "" {
		request.SetBasicAuth(s.endpoint.User, s.endpoint.Password)
	}
	for name, value := range s.endpoint.Headers {
		request.Header.Set(name, value)
	}
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	response, err := s.http.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer func() { _ = response.Body.Close() }()
	text := transform.NewReader(response.Body, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	answer, err := io.ReadAll(io.LimitReader(text, maxBodyBytes+1))
	return response.StatusCode, answer, err
}

// transportCause puts the error in our own words, because those of net/http hold the address.
func (s *Service) transportCause(err error) string {
	var (
		lookup      *net.DNSError
		certificate *tls.CertificateVerificationError
		operation   *net.OpError
	)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return lang.Sprintf("no answer within %s", s.endpoint.Timeout)
	case errors.As(err, &lookup):
		return lang.Text("the host name was not found")
	case errors.As(err, &certificate):
		return lang.Text("the server's TLS certificate is not trusted")
	case errors.As(err, &operation) && operation.Op == "dial":
		return lang.Text("the connection was refused or the host is unreachable")
	default:
		return lang.Text("the request ended without a whole answer")
	}
}

func (s *Service) interpret(status int, body []byte) (json.RawMessage, error) {
	var verdict struct {
		OK    *bool  `json:"ok"`
		Error string `json:"error"`
	}
	ours := status == http.StatusOK || status == http.StatusBadRequest || status == http.StatusInternalServerError
	if ours && isObject(body) && json.Unmarshal(body, &verdict) == nil {
		if verdict.OK != nil && !*verdict.OK {
			message := cmp.Or(verdict.Error, "no reason was given")
			return nil, &CommandError{Status: status, Message: message, masked: s.mask(message)}
		}
		if status == http.StatusOK {
			return body, nil
		}
	}
	return nil, &UnavailableError{Status: status, Cause: statusCause(status, body), Excerpt: s.excerpt(body)}
}

func statusCause(status int, body []byte) string {
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return lang.Text("the user name or password was refused")
	case status == http.StatusNotFound:
		return lang.Text("no service is published there; check the address, and that HTTP services of extensions are published")
	case status/100 == 3:
		return lang.Text("the server redirects, which is not followed; use the final address")
	case status != http.StatusOK:
		return lang.Text("the server failed")
	case len(body) == 0:
		return lang.Text("the answer is empty")
	case body[0] == '<':
		return lang.Text("the answer is HTML, not JSON")
	default:
		return lang.Text("the answer is not the bridge's JSON")
	}
}

var markup = regexp.MustCompile(`(?is)<style.*?</style>|<script.*?</script>|<[^>]*>|[\x00-\x1f\x7f]`)

func (s *Service) excerpt(body []byte) string {
	// The first pass keeps a secret that looks like markup whole; the second finds one that was escaped.
	text := s.mask(html.UnescapeString(markup.ReplaceAllString(s.mask(string(body[:min(len(body), 64<<10)])), " ")))
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > excerptRunes {
		return string(runes[:excerptRunes]) + "…"
	}
	return string(runes)
}

func (s *Service) mask(text string) string { return s.secrets.ReplaceAllString(text, "***") }

func isObject(text []byte) bool {
	return bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) && json.Valid(text)
}

// call sends a typed request and decodes the answer, unless that is nil.
func (s *Service) call(ctx context.Context, request, answer any) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	if body, err = s.Command(ctx, body); err != nil || answer == nil {
		return err
	}
	if json.Unmarshal(body, answer) != nil {
		return &UnavailableError{Status: http.StatusOK, Cause: lang.Text("the answer has an unexpected shape"), Excerpt: s.excerpt(body)}
	}
	return nil
}

// Capabilities is what a bridge says of itself.
type Capabilities struct {
	MetadataName    string `json:"metadataName"`
	BridgeVersion   string `json:"bridgeVersion"`
	ContractVersion int    `json:"contractVersion"`
	// Variant is "full" for the build that has UI steps.
	Variant  string   `json:"variant"`
	Commands []string `json:"commands"`
	UI       struct {
		Worker  bool     `json:"worker"`
		Actions []string `json:"actions"`
	} `json:"ui"`
}

// Capabilities asks the bridge for its version, commands and actions.
func (s *Service) Capabilities(ctx context.Context) (Capabilities, error) {
	var capabilities Capabilities
	if err := s.call(ctx, json.RawMessage(`{"command":"Capabilities"}`), &capabilities); err != nil {
		return Capabilities{}, err
	}
	if capabilities.BridgeVersion == "" && capabilities.ContractVersion == 0 {
		return Capabilities{}, &UnavailableError{Status: http.StatusOK, Cause: lang.Text("the answer names no bridge version")}
	}
	return capabilities, nil
}
