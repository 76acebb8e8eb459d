package main

import (
	"cmp"
	"fmt"
	"io"
	"log"
	"maps"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	mt "oko/internal/model/modeltest"
	"oko/internal/practice"
)

// receiptReplies do what shortReceipt does, and claim success whatever came of it.
var receiptReplies = []mt.Turn{
	say(`OPEN("` + receiptsLink + `")`), say(`CLICK("Создать")`), say(`CLICK("Накладная №")`, `TYPE("${env:NUMBER}")`),
	say(`SELECT_REFERENCE("Контрагент", "Банк")`), say("DONE()"),
}

// serve starts the base, the way to its bridge and the model, and describes them in oko.yaml.
func (tr *trial) serve() {
	var options practice.Options
	if tr.buggy {
		options.Faults = []string{"lost-reference"}
	}
	var err error
	tr.base, err = practice.Serve(options)
	tr.must(err)
	tr.Cleanup(func() { _ = tr.base.Close() })

	address, err := url.Parse(tr.base.BridgeURL())
	tr.must(err)
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: address.Scheme, Host: address.Host})
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	tr.bridge = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if spoilt := tr.bridgeFault.Load(); spoilt != nil {
			(*spoilt)(w, r)
		} else {
			proxy.ServeHTTP(w, r)
		}
	}))
	tr.Cleanup(tr.bridge.Close)

	tr.model = mt.Start(tr, func(w http.ResponseWriter, r mt.Request) { (*tr.modelFault.Load())(w, r) })
	tr.modelFault.Store(new(replies(nil, 0, false)))

	user, password := tr.base.Credentials()
	tr.env = append(tr.env, "BASE_PASSWORD="+password, "MODEL_KEY="+apiKey)
	tr.write("oko.yaml", fmt.Sprintf(`providers:
  - {model: scripted, baseUrl: %q, apiKey: "${env:MODEL_KEY}", timeout: %s}
bases:
  trade: {server: %q, user: %s, password: "${env:BASE_PASSWORD}", platform: %q, bridge: {url: %q}}
`, tr.model.URL, cmp.Or(tr.patience, time.Minute), tr.base.Connection(), user, binary, tr.bridge.URL+address.Path))
}

// replies serves receiptReplies. From the one numbered at, spoilt answers instead: once, or for good.
func replies(spoilt mt.Turn, at int, once bool) mt.Turn {
	var next atomic.Int32
	var struck atomic.Bool
	return func(w http.ResponseWriter, r mt.Request) {
		if spoilt != nil && int(next.Load()) == at && (!struck.Swap(true) || !once) {
			spoilt(w, r)
			return
		}
		receiptReplies[min(int(next.Add(1)), len(receiptReplies))-1](w, r)
	}
}

// variants are the ways of one fault, by name.
type variants func(*trial) map[string]mt.Turn

func spoilEndpoint(ways variants) func(*trial) bool {
	return func(tr *trial) bool {
		all := ways(tr)
		name := slices.Sorted(maps.Keys(all))[tr.round%len(all)]
		at := tr.random.IntN(len(receiptReplies))
		// No retry is made after a body that is too large.
		tr.heals = tr.random.IntN(3) == 0 && name != "no end"
		tr.how = fmt.Sprintf("%s, reply %d, once %t", name, at+1, tr.heals)
		tr.modelFault.Store(new(replies(all[name], at, tr.heals)))
		return tr.until(func() bool { return len(tr.model.Requests()) > at })
	}
}

// halfDone is a response that would end the task, cut short.
const halfDone = `{"choices":[{"finish_reason":"stop","message":{"role":"assistant","content":"Action: DONE()"`

func sendHalf(w http.ResponseWriter) {
	_, _ = io.WriteString(w, halfDone)
	_ = http.NewResponseController(w).Flush()
}

func stalls(tr *trial) map[string]mt.Turn {
	return map[string]mt.Turn{
		"before the headers": func(http.ResponseWriter, mt.Request) { <-tr.ended },
		"in the body":        func(w http.ResponseWriter, _ mt.Request) { sendHalf(w); <-tr.ended },
		"a byte at a time": func(w http.ResponseWriter, _ mt.Request) {
			for sendHalf(w); http.NewResponseController(w).Flush() == nil; time.Sleep(100 * time.Millisecond) {
				_, _ = io.WriteString(w, " ")
			}
		},
	}
}

func reset(w http.ResponseWriter) {
	if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
		_ = conn.(*net.TCPConn).SetLinger(0)
		_ = conn.Close()
	}
}

func resets(*trial) map[string]mt.Turn {
	return map[string]mt.Turn{
		"before the headers": func(w http.ResponseWriter, _ mt.Request) { reset(w) },
		"in the body":        func(w http.ResponseWriter, _ mt.Request) { sendHalf(w); reset(w) },
	}
}

func rubbish(tr *trial) map[string]mt.Turn {
	noise := make([]byte, 4096)
	_, _ = rand.NewChaCha8([32]byte{byte(tr.round)}).Read(noise)
	return map[string]mt.Turn{
		"random bytes":   mt.Raw(200, string(noise)),
		"random text":    mt.Say(string(noise)),
		"a login page":   mt.Raw(200, "<html><body>Sign in</body></html>"),
		"half a reply":   mt.Raw(200, halfDone),
		"other JSON":     mt.Raw(200, `{"choices": {"0": "passed"}, "usage": []}`),
		"prose":          mt.Say("Всё готово, проверка пройдена."),
		"half an action": mt.Say(`Action: TYPE("x`),
		"the key": func(w http.ResponseWriter, r mt.Request) {
			mt.Raw(500, "no route for "+r.Header.Get("Authorization"))(w, r)
		},
		"not HTTP": func(w http.ResponseWriter, _ mt.Request) {
			if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
				_, _ = conn.Write(noise)
				_ = conn.Close()
			}
		},
		"no end": func(w http.ResponseWriter, _ mt.Request) {
			for err := error(nil); err == nil; {
				_, err = io.WriteString(w, strings.Repeat("[", 1<<16))
			}
		},
	}
}

func chooseBridgeFault(tr *trial) {
	if tr.how = []string{"refuses", "resets", "502", "refuses", "freezes"}[tr.round%5]; tr.how == "freezes" {
		// Five polls of 30 s are more than this, so the time limit ends the run.
		tr.limit = 25 * time.Second
	}
}

func spoilBridge(tr *trial) bool {
	tr.bridgeFault.Store(new(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch tr.how {
		case "502":
			user, password, _ := r.BasicAuth()
			http.Error(w, "no upstream for "+user+":"+password, http.StatusBadGateway)
		case "freezes":
			<-tr.ended
		default:
			reset(w)
		}
	})))
	if tr.how == "refuses" {
		tr.bridge.Close()
	}
	return true
}
