package service

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"oko/internal/practice/config"
	"oko/internal/practice/data"
)

const isoLayout = "2006-01-02T15:04:05"

var levelNames = map[string]string{data.LevelError: "error", data.LevelInformation: "information"}

func (s *Service) eventLog(r *request) (any, error) {
	limit, minutes := min(optional(r, "limit", 100), 1000), min(optional(r, "minutes", 60), 1440)
	maps.Copy(r.fields, optional[inputRow](r, "filter", nil))
	end, endErr := logTime(r, "endDate", time.Now())
	start, startErr := logTime(r, "startDate", end.Add(-time.Duration(minutes)*time.Minute))
	if err := cmp.Or(startErr, endErr); err != nil {
		return nil, err
	}
	levels, scanned, events := r.list("level"), 0, []map[string]string{}
	for _, e := range slices.Backward(s.store.Events) {
		if at := e.At.Truncate(time.Second); at.Before(start) || at.After(end) {
			continue
		}
		scanned++
		event := map[string]string{
			"date": e.At.Format(isoLayout), "level": e.Level, "event": e.Name, "user": e.User, "comment": e.Comment,
			"metadata": e.Metadata, "dataPresentation": e.Object, "data": e.Object, "application": e.Application,
			"computer": "localhost", "session": strconv.Itoa(e.Session),
		}
		if len(events) < limit && (len(levels) == 0 || containsFold(levels, levelNames[e.Level])) && passes(r, event) {
			events = append(events, event)
		}
	}
	return object{
		"count": len(events), "scanned": scanned, "events": events,
		"startDate": start.Format(isoLayout), "endDate": end.Format(isoLayout),
	}, nil
}

func passes(r *request, event map[string]string) bool {
	for _, name := range []string{"event", "user", "comment", "metadata", "application", "data"} {
		if !strings.Contains(strings.ToLower(event[name]), strings.ToLower(optional(r, name, ""))) {
			return false
		}
	}
	return !r.has("session") || strings.Trim(string(r.fields["session"]), `"`) == event["session"]
}

func logTime(r *request, name string, fallback time.Time) (time.Time, error) {
	if !r.has(name) {
		return fallback, nil
	}
	text := optional(r, name, "")
	for _, layout := range []string{time.RFC3339, isoLayout, config.DateLayout} {
		if t, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return t, nil
		}
	}
	return fallback, fmt.Errorf("%s %q is neither an ISO date nor 14 digits", name, text)
}
