package manager

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"oko/internal/practice/config"
	"oko/internal/practice/wording"
)

const defaultTimeout = 60 * time.Second

type seconds float64

func (s *seconds) or(fallback time.Duration) time.Duration {
	if s == nil {
		return fallback
	}
	return time.Duration(float64(*s) * float64(time.Second))
}

// text takes any JSON scalar, turning numbers and booleans into locale text as the bridge does.
type text string

func (t *text) UnmarshalJSON(raw []byte) error {
	switch raw[0] {
	case '"', 'n', '{', '[':
		return json.Unmarshal(raw, (*string)(t))
	case 't':
		*t = "Да"
	case 'f':
		*t = "Нет"
	default:
		*t = text(config.FormatNumber(string(raw)))
	}
	return nil
}

type selector struct {
	ObjectName, Title, FormName, SaveAs string
	Timeout                             *seconds
}

func (s selector) String() string {
	return fmt.Sprintf("objectName=%q, title=%q, formName=%q", s.ObjectName, s.Title, s.FormName)
}

type rowKey map[string]text

// step has the fields of all actions; parseStep fills in the defaults.
type step struct {
	selector
	Action, Name, Form string

	Field, Button, Table, Element, TargetForm, ChoiceForm, ChoiceTable *selector

	Link, Command, Key, MetadataKind, MetadataName string
	ElementType, ClickMode, Strategy, Match        string
	OnPrompt, DialogTitle, Column, Direction       string
	DialogButton                                   json.RawMessage

	Value, Expected, Contains, StateContains *text
	Row, ChoiceRow                           rowKey
	ExpandParents                            []rowKey

	NewForm, Optional, NotEmpty, Marked                     bool
	WaitClosed, Exists, Replace, Checked, Select, FinishRow bool
	Visible, Enabled, ReadOnly, Expanded, CanExpand, Strict *bool

	Depth, ExpectedCount          int
	ExpectedRows, ExpectedColumns *int
	Seconds, PromptTimeout        *seconds

	given map[string]any
}

func parseStep(source []byte) (*step, error) {
	s := &step{WaitClosed: true, Exists: true, Replace: true, Checked: true, Select: true, FinishRow: true}
	if err := cmp.Or(json.Unmarshal(source, s), json.Unmarshal(source, &s.given)); err != nil {
		return s, wording.Errorf("Ошибка чтения JSON: %v", err)
	}
	return s, nil
}

func missing(property string) error {
	return bridgeError("Required scenario property is missing", property)
}

// bridgeError starts a failure with one of the bridge's markers.
func bridgeError(marker string, detail any) error { return wording.Errorf("%s: %v", marker, detail) }

type action struct {
	run   func(*manager, context.Context, *step) (any, error)
	needs string // the required properties; a|b is either
}

func actions() map[string]action {
	return map[string]action{
		"assertConnected":         {func(*manager, context.Context, *step) (any, error) { return true, nil }, ""},
		"openNavigationLink":      {(*manager).openLink, "link targetForm"},
		"openForm":                {(*manager).openForm, "metadataKind metadataName targetForm"},
		"executeCommand":          {(*manager).executeCommand, "command"},
		"nextWindow":              {switchWindow(1), ""},
		"previousWindow":          {switchWindow(-1), ""},
		"homeWindow":              {(*manager).homeWindow, ""},
		"activateWindow":          {(*manager).activateWindow, ""},
		"inspectCommandInterface": {(*manager).inspectCommands, ""},
		"clickCommandInterface":   {(*manager).clickCommand, ""},
		"pressKey":                {(*manager).pressKey, "key"},
		"pause":                   {(*manager).pause, ""},
		"waitForm":                {(*manager).waitForm, ""},
		"waitFormClosed":          {(*manager).waitFormClosed, "form"},
		"activateForm":            {(*manager).activateForm, ""},
		"inspectUi":               {(*manager).inspectUI, ""},
		"closeForm":               {(*manager).closeForm, ""},
		"handleDialog":            {(*manager).handleDialog, "dialogButton|button"},
		"assertElement":           {(*manager).assertElement, ""},
		"waitElement":             {(*manager).waitElement, ""},
		"activateElement":         {(*manager).activateElement, ""},
		"click":                   {(*manager).click, ""},
		"clickElement":            {(*manager).clickElement, ""},
		"invokeFormCommand":       {(*manager).invokeFormCommand, "command"},
		"assertButtonState":       {(*manager).assertButtonState, "marked"},
		"setGroupExpanded":        {(*manager).setGroupExpanded, ""},
		"assertGroupState":        {(*manager).assertGroupState, "expanded"},
		"inputText":               {(*manager).inputText, "value"},
		"cancelFieldEditing":      {(*manager).cancelEditing, ""},
		"setCheckbox":             {(*manager).setCheckbox, ""},
		"selectFromDropdown":      {(*manager).selectFromDropdown, "value"},
		"selectReference":         {(*manager).selectReference, ""},
		"createReference":         {(*manager).createReference, "targetForm"},
		"openChoice":              {(*manager).openChoice, ""},
		"assertField":             {(*manager).assertField, "expected|contains|notEmpty"},
		"assertSpreadsheet":       {(*manager).assertSpreadsheet, "expectedRows|expectedColumns|stateContains"},
		"inspectTable":            {(*manager).inspectTable, ""},
		"selectTableRow":          {(*manager).selectRow, "row"},
		"assertTableRow":          {(*manager).assertRow, "row"},
		"selectAllTableRows":      {(*manager).selectAllRows, ""},
		"assertSelectedRows":      {(*manager).assertSelectedRows, "expectedCount"},
		"setTableOrder":           {(*manager).setOrder, "column"},
		"inputTableCell":          {(*manager).inputCell, "table value"},
		"expandTreeRow":           {expandRow(true), "row"},
		"collapseTreeRow":         {expandRow(false), "row"},
		"assertTreeRowState":      {(*manager).assertTreeRow, "row expanded|canExpand"},
	}
}

// Actions lists the public UI actions that the manager serves.
func Actions() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(actions())), func(name string) bool { return name == "pause" })
}

func (m *manager) perform(ctx context.Context, s *step) (any, error) {
	if s.Action == "" {
		return nil, missing("action")
	}
	if s.nodeType() == "" {
		return nil, bridgeError("Unsupported element type", s.ElementType)
	}
	for name, a := range actions() {
		if !strings.EqualFold(name, s.Action) {
			continue
		}
		for need := range strings.FieldsSeq(a.needs) {
			if !slices.ContainsFunc(strings.Split(need, "|"), func(property string) bool { return s.given[property] != nil }) {
				return nil, missing(need)
			}
		}
		if err := m.look(ctx); err != nil {
			return nil, err
		}
		return a.run(m, ctx, s)
	}
	return nil, bridgeError("Unsupported UI action", s.Action+" (not served by the practice base)")
}
