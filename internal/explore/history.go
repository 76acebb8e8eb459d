package explore

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"

	"oko/internal/lang"
)

// earlier is a finished walk. Its pictures are in memory, since this walk may take over its folder.
type earlier struct {
	*atlas
	pictures map[string][]byte
}

func load(dir string, withPictures bool) (*earlier, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close() //nolint:errcheck // a folder handle has nothing to flush
	text, err := root.ReadFile(mapFile)
	if err != nil {
		return nil, err
	}
	e := &earlier{atlas: &atlas{}, pictures: map[string][]byte{}}
	if err = json.Unmarshal(text, e.atlas); err == nil {
		err = e.check()
	}
	if err != nil {
		return nil, lang.Errorf("%s is not a map of this version of Oko: %w", mapFile, err)
	}
	var names []string
	for _, s := range e.Screens {
		names = append(names, s.Picture, thumbnailOf(s))
	}
	for _, f := range e.Findings {
		names = append(names, f.Picture)
	}
	for _, name := range names {
		if withPictures && err == nil {
			e.pictures[name], err = root.ReadFile(name)
		}
	}
	return e, err
}

// check keeps a damaged file from sending the walk in circles, or its pictures anywhere but their folders.
func (a *atlas) check() error {
	exists := func(id int) bool { return id >= 0 && id < len(a.Screens) }
	if a.Version != atlasVersion {
		return lang.Errorf("its version is %d", a.Version)
	}
	for i, s := range a.Screens {
		if s == nil || s.ID != i || !pictureName.MatchString(s.Picture) || slices.ContainsFunc(s.Moves, func(m *move) bool { return m == nil || m.To != nil && !exists(*m.To) }) ||
			s.Parent < 0 || s.Parent >= max(i, 1) || i > 0 && (s.Via < 0 || s.Via >= len(a.Screens[s.Parent].Moves)) {
			return lang.Errorf("screen %d is damaged", i)
		}
	}
	if slices.ContainsFunc(a.Findings, func(f *finding) bool {
		return f == nil || !pictureName.MatchString(f.Picture) || f.Ways != nil && len(f.Ways) == 0 || f.Saves != nil && !exists(f.Saves.Screen)
	}) || slices.ContainsFunc(a.Made, func(m *made) bool { return m == nil || !exists(m.Screen) || !tagName.MatchString(m.Tag) }) {
		return lang.Errorf("its findings are damaged")
	}
	return nil
}

// resume takes over an earlier walk. What that one skipped because of its own options is judged anew.
func (w *walker) resume(e *earlier) (err error) {
	w.atlas = e.atlas
	for _, s := range w.Screens {
		for _, m := range s.Moves {
			if !m.Skipped.lasting() {
				m.Skipped = ""
			}
		}
	}
	for name, content := range e.pictures {
		err = errors.Join(err, w.work.Folder.Write(name, content))
	}
	return err
}

// changesSince says in words how the application differs from an earlier walk's. Something is gone only if this
// walk has been everywhere that the earlier one was.
func (w *walker) changesSince(old *atlas) (changes []string) {
	add := func(change string) { changes = append(changes, change) }
	for _, s := range w.Screens {
		was := old.counterpart(w.atlas, s)
		if was == nil {
			if old.Complete || old.tried(w.atlas, s) {
				add(w.say("New screen: %s", w.label(s)))
			} else {
				add(w.say("Reached for the first time: %s", w.label(s)))
			}
			continue
		}
		if came := s.missing(was.shape); len(came) > 0 {
			add(w.say("%s now has «%s»", w.label(s), strings.Join(came, "», «")))
		}
		if went := was.missing(s.shape); len(went) > 0 {
			add(w.say("%s no longer has «%s»", w.label(s), strings.Join(went, "», «")))
		}
	}
	whole := w.Complete && len(w.include)+len(w.exclude) == 0
	for _, was := range old.Screens {
		if w.counterpart(old, was) == nil && (whole || w.tried(old, was)) {
			add(w.say("Screen gone: %s", old.label(was)))
		}
	}
	for _, f := range w.Findings {
		if !slices.ContainsFunc(old.Findings, f.is) {
			add(w.say("New finding: %s", f.Text))
		}
	}
	for _, f := range old.Findings {
		switch {
		case slices.ContainsFunc(w.Findings, f.is), f.Ways == nil:
		case whole && (f.Saves == nil || w.options.AllowWrites):
			add(w.say("No longer found: %s", f.Text))
		default:
			add(w.say("Not seen by this partial walk: %s", f.Text))
		}
	}
	return changes
}

// counterpart returns this map's version of another's screen: the same one, or else the likest of its name.
func (a *atlas) counterpart(other *atlas, s *screen) (best *screen) {
	score := func(c *screen) float64 {
		switch like := c.likeness(s.shape); {
		case alike(a.label(c), other.label(s)) && c.Layer == s.Layer:
			return 1 + like
		case like == 1:
			return 1
		}
		return 0
	}
	for _, c := range a.Screens {
		if score(c) > 0 && (best == nil || score(c) > score(best)) {
			best = c
		}
	}
	return best
}

// tried reports whether this map's walk made the move that led to a screen of another map.
func (a *atlas) tried(other *atlas, s *screen) bool {
	return s.ID != 0 && slices.ContainsFunc(a.Screens, func(c *screen) bool {
		return slices.ContainsFunc(c.Moves, func(m *move) bool { return m.Tried && m.Key == other.via(s).Key })
	})
}
