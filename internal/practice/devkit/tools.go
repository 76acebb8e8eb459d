package devkit

import (
	"cmp"
	"context"
	"net"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"oko/internal/practice/testport"
)

type arguments struct {
	URI, Type, Title, Name, Target, Column string
	Root                                   string `json:"root_uri"`
	Text, Present                          *string
	Port                                   int
	Index, Row                             *int
	Timeout                                *float64 `json:"timeout_sec"`
	Close                                  bool
	Filter                                 map[string]string
}

type tool struct {
	name string
	// run gives the whole answer. A tool that has on instead gets the object of its uri, and gives the data.
	run func(*server, arguments) (any, *fault)
	on  func(*server, thing, arguments) (any, *fault)
}

var tools = []tool{
	{name: "infobase_info", run: (*server).info},
	{name: "test_client_start", run: (*server).start},
	{name: "test_client_stop", run: (*server).stop},
	{name: "find", run: (*server).find},
	{name: "wait_for", run: (*server).waitFor},
	{name: "activate", on: (*server).activate},
	{name: "click", on: (*server).click},
	{name: "input", on: (*server).input},
	{name: "select", on: (*server).pick},
	{name: "close", on: (*server).close},
	{name: "open_form", run: (*server).open},
	{name: "get_table_rows", on: (*server).rows},
	{name: "get_cell_value", on: (*server).cell},
	{name: "select_row", on: (*server).selectRow},
	{name: "get_value", on: (*server).value},
}

var identifier = regexp.MustCompile(`^[\pL_][\pL\d_]*$`)

func (s *server) callTool(ctx context.Context, name string, a arguments) (any, *fault) {
	known := s.registered()
	i := slices.IndexFunc(known, func(t tool) bool { return t.name == name })
	if i < 0 {
		return nil, &fault{-32602, "tool not found"}
	}
	for key := range a.Filter {
		if !identifier.MatchString(key) && !s.Repaired {
			// The devkit raises outside its error handler, and never answers.
			<-ctx.Done()
			return nil, &fault{-32603, "Handler timeout"}
		}
	}
	s.ui.Lock()
	defer s.ui.Unlock()
	switch {
	case known[i].run != nil:
		return known[i].run(s, a)
	case a.URI == "":
		return nil, invalid("uri is required")
	case strings.HasPrefix(a.URI, "window://") && s.look() != nil:
		return unready, nil
	}
	t, problem := s.resolve(a.URI)
	if problem != nil {
		return nil, problem
	}
	data, problem := known[i].on(s, t, a)
	return ok(data), problem
}

func ok(data any) object { return object{"ok": true, "data": data} }

// unready is the other channel of failure: a result, not an error.
var unready = object{"ok": false, "error": "NOT_READY", "details": "test client not connected"}

func (s *server) info(arguments) (any, *fault) {
	return object{
		"Платформа": object{"Версия": "", "ТипПлатформы": ""}, "Конфигурация": object{"Имя": "", "Версия": ""},
		"ВстроенныйЯзык": "", "ФайловаяБаза": false, "Расширения": []object{}, "РасширенияДоступны": false,
	}, nil
}

// start attaches. Where the devkit would launch a client of its own, it only says that it has.
func (s *server) start(a arguments) (any, *fault) {
	for attempt := 0; s.conn == nil && attempt < 2; attempt++ {
		var err error
		if s.conn, err = testport.Dial(s.life, net.JoinHostPort("127.0.0.1", strconv.Itoa(cmp.Or(a.Port, 1538)))); err != nil {
			time.Sleep(time.Second)
		}
	}
	return object{"ok": s.conn != nil, "data": object{"started": s.conn == nil, "connected": s.conn != nil}}, nil
}

func (s *server) stop(a arguments) (any, *fault) {
	if s.conn == nil {
		return object{"ok": false, "error": "test client not started"}, nil
	}
	if a.Close {
		s.do(testport.Request{Op: testport.OpQuit})
	}
	_ = s.conn.Close()
	if s.conn = nil; a.Close && !s.Repaired {
		return nil, uncoded
	}
	return ok(object{"stopped": true}), nil
}

func (s *server) open(a arguments) (any, *fault) {
	if a.Target == "" {
		return nil, invalid("target is required")
	}
	if s.look() != nil {
		return unready, nil
	}
	before := len(s.view.Forms)
	if problem := s.do(testport.Request{Op: testport.OpLink, Text: a.Target}); problem != nil {
		return nil, problem
	}
	data := object{"target": a.Target, "window_uri": s.active().URI}
	if len(s.view.Forms) == before+1 {
		data["form_uri"] = formOf(s.active().form).URI
	}
	return ok(data), nil
}

func (s *server) search(a arguments) ([]thing, *fault) {
	if !slices.Contains([]string{"", "window", "form", "group", "button", "table", "field", "decoration"}, a.Type) {
		return nil, invalid("unsupported object type")
	}
	root, problem := s.resolve(cmp.Or(a.Root, activeWindow))
	if problem != nil {
		return nil, problem
	}
	among := root.descendants()
	if a.Root == "" {
		among = s.everything()
	}
	title := regexp.MustCompile("(?s)^" + strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(cmp.Or(a.Title, "*"))) + "$")
	return slices.DeleteFunc(append([]thing{}, among...), func(t thing) bool {
		return cmp.Or(a.Type, t.Type) != t.Type || cmp.Or(a.Name, t.Name) != t.Name || !title.MatchString(t.Title)
	}), nil
}

// find takes the worse reading of its defect: the platform rejects the wrapped timeout.
func (s *server) find(a arguments) (any, *fault) {
	found, problem := s.search(a)
	if problem == nil && !s.Repaired {
		problem = uncoded
	}
	return ok(found), problem
}

func (s *server) waitFor(a arguments) (any, *fault) {
	for began := time.Now(); ; time.Sleep(100 * time.Millisecond) {
		switch found, problem := s.search(a); {
		case problem != nil:
			return nil, problem
		case len(found) > 0:
			return ok(object{"uri": found[0].URI}), nil
		case !s.Repaired:
			return nil, uncoded
		case time.Since(began).Seconds() > *cmp.Or(a.Timeout, new(10.0)):
			return nil, notFound("element not found within timeout")
		}
	}
}
