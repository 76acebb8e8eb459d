package data

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	"oko/internal/practice/config"
	"oko/internal/practice/wording"
)

// Mode says what a write does besides storing the object.
type Mode string

// The write modes.
const (
	Write  Mode = "write"
	Post   Mode = "post"
	Unpost Mode = "unpost"
	Delete Mode = "delete"
)

// Levels of the event log.
const (
	LevelError       = "Ошибка"
	LevelInformation = "Информация"
)

// Actor is the session that does something.
type Actor struct {
	User, Application string
	Session           int
}

// Event is a record of the event log.
type Event struct {
	Actor
	At                                     time.Time
	Level, Name, Comment, Metadata, Object string
}

// Store is the server's data and event log. It is not safe for concurrent use.
type Store struct {
	Set
	Events  []Event
	created map[string]int
}

// NewStore fills a store with the configuration's starting data.
func NewStore(setup *config.Setup) *Store {
	// The starting data were written before any fault came in.
	s := &Store{Set: Set{Setup: &config.Setup{Config: setup.Config}}, created: map[string]int{}}
	for _, t := range setup.Types() {
		highest := 0
		for _, seed := range t.Data {
			o := &Object{Type: t.FullName(), Fields: s.seedRow(seed.Fields, t.AllFields()), Tables: map[string][]Row{}}
			for name, rows := range seed.Tables {
				table := t.Table(name)
				for _, row := range rows {
					o.Tables[table.Name] = append(o.Tables[table.Name], s.seedRow(row, table.Columns))
				}
			}
			s.Recalculate(o)
			s.add(t, o, highest)
			highest = max(highest, highestNumber(t, o))
		}
	}
	s.Setup = setup
	return s
}

func (s *Store) seedRow(values map[string]string, fields config.Fields) Row {
	row := Row{}
	for name, text := range values {
		if f := fields.Find(name); f.IsRef() {
			row[f.Name] = uuid(f.Type, s.SeedIndex(s.Type(f.Type), text)+1)
		} else {
			row[f.Name], _ = f.Parse(text) // checked with the configuration
		}
	}
	return row
}

// uuid is the same in every run, so that a scenario can name an object of the starting data.
func uuid(typeName string, serial int) string {
	h := sha256.Sum256(fmt.Append(nil, typeName, serial))
	return fmt.Sprintf("%x-%x-%x-%x-%x", h[:4], h[4:6], h[6:8], h[8:10], h[10:16])
}

// add stores a new object. If it has no code or number, it gets the one after highest.
func (s *Store) add(t *config.Type, o *Object, highest int) {
	s.created[o.Type]++
	o.Fields[config.Ref] = uuid(o.Type, s.created[o.Type])
	if t.Kind == config.KindDocument && o.Fields[config.Date] == "" {
		o.Fields[config.Date] = time.Now().Format(config.DateLayout)
	}
	if o.Fields[numberField(t)] == "" {
		o.Fields[numberField(t)] = fmt.Sprintf("%09d", highest+1)
	}
	s.Objects = append(s.Objects, o)
}

func numberField(t *config.Type) string {
	if t.Kind == config.KindDocument {
		return config.Number
	}
	return config.Code
}

func highestNumber(t *config.Type, objects ...*Object) (highest int) {
	for _, o := range objects {
		n, _ := strconv.Atoi(o.Fields[numberField(t)]) // a code with letters is outside the sequence
		highest = max(highest, n)
	}
	return highest
}

// Write stores a copy of the object, logs the change and returns the copy.
// A refused write changes nothing; its error is the text that 1C would show.
func (s *Store) Write(who Actor, source *Object, mode Mode) (*Object, error) {
	o, t := source.Clone(), s.Type(source.Type)
	if err := s.refuse(who, t, o, mode); err != nil {
		return nil, err
	}
	i := s.index(o.ID())
	if mode == Delete {
		s.Objects = slices.Delete(s.Objects, i, i+1)
		s.logData(who, "Delete", o)
		return o, nil
	}
	wasPosted := o.Is(config.Posted)
	if mode == Post {
		o.Fields[config.Posted] = config.True
	} else if mode == Unpost || o.Is(config.DeletionMark) {
		delete(o.Fields, config.Posted)
	}
	s.Recalculate(o)
	if i < 0 {
		s.add(t, o, highestNumber(t, s.Of(t)...))
		s.logData(who, "New", o)
	} else {
		s.Objects[i] = o
		s.logData(who, "Update", o)
	}
	if mode == Post {
		s.logData(who, "Post", o)
	} else if wasPosted && !o.Is(config.Posted) {
		s.logData(who, "Unpost", o)
	}
	return o, nil
}

func (s *Store) refuse(who Actor, t *config.Type, o *Object, mode Mode) error {
	switch {
	case t == nil || o.Fields == nil, (o.ID() != "" || mode == Delete) && s.Get(o.ID()) == nil:
		return wording.Error("Объект не найден")
	case s.insideItself(o):
		return wording.Error("Не удалось записать: зацикливание уровней")
	case mode != Post:
		return nil
	case t.Kind != config.KindDocument:
		return wording.Error("Не удалось провести: объект не является документом")
	case o.Is(config.DeletionMark):
		return wording.Error("Не удалось провести: документ помечен на удаление")
	case s.Strikes(config.ErrorOnPost, t, ""):
		text := "{" + t.FullName() + ".МодульОбъекта(42)}: Поле объекта не обнаружено (СчетУчета)"
		s.LogError(who, text)
		return wording.Error(text)
	}
	return nil
}

func (s *Store) insideItself(o *Object) bool {
	parent := s.Get(o.Fields[config.Parent])
	for range s.Objects {
		if parent == nil {
			return false
		}
		if parent.ID() == o.ID() {
			return true
		}
		parent = s.Get(parent.Fields[config.Parent])
	}
	return parent != nil
}

// LogError records a script error.
func (s *Store) LogError(who Actor, text string) {
	s.Events = append(s.Events, Event{Actor: who, At: time.Now(), Level: LevelError, Name: "_$PerformError$_", Comment: text})
}

func (s *Store) logData(who Actor, change string, o *Object) {
	s.Events = append(s.Events, Event{
		Actor: who, At: time.Now(), Level: LevelInformation, Name: "_$Data$_." + change, Metadata: o.Type, Object: s.Name(o),
	})
}

// Digest changes whenever any stored value does.
func (s *Store) Digest() string {
	encoded, _ := json.Marshal(s.Objects) // maps of strings always encode
	return fmt.Sprintf("%x", sha256.Sum256(encoded))
}
