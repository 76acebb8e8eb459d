package scenarios

import (
	"reflect"
	"regexp"

	"oko/internal/lang"
)

// fieldSpec limits and describes the value of a field. The type of the value comes from the Go field.
type fieldSpec struct {
	doc string
	// enum lists the allowed values, with spaces between.
	enum string
	// least and most bound a number, unless most is zero.
	least, most float64
	shape       *shape
	// fixed marks a value that is needed before anything runs, so that no placeholder can stand for it.
	fixed bool
	// ownOnly marks a field that the bridge does not have.
	ownOnly bool
	// expects marks a field that states a check. Ignoring it could turn a failure into a pass.
	expects bool
}

type shape struct {
	pattern *regexp.Regexp
	wording lang.Message
}

var (
	aliasShape = &shape{regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_-]*$`), lang.Deferf("a name of Latin letters, digits, _ and -")}
	tagShape   = &shape{regexp.MustCompile(`^[^\s,$]+$`), lang.Deferf("a list of words with no space, comma or $")}
	pngShape   = &shape{regexp.MustCompile(`^[^$]+\.png$`), lang.Deferf("the path of a .png file, with no placeholder")}
	uuidShape  = &shape{regexp.MustCompile(`^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$`), lang.Deferf("a UUID")}
)

const (
	instant = 0.001
	hour    = 3600
	day     = 24 * hour
)

// specOf prefers an entry for "Type.key" to the one for the key alone.
func specOf(owner reflect.Type, key string) fieldSpec {
	if spec, ok := fieldSpecs[owner.Name()+"."+key]; ok {
		return spec
	}
	return fieldSpecs[key]
}

var fieldSpecs = map[string]fieldSpec{
	"$schema": {doc: "The schema for editors. Oko does not read it."},
	"oko":     {doc: "1 marks Oko's format. A file without it is the bridge's."},
	"name":    {doc: "A label for reports."},
	"tags":    {doc: "Words by which oko run --tag and --skip-tag choose files.", shape: tagShape, fixed: true, ownOnly: true},
	"task":    {doc: "What the steps achieve, in plain language.", ownOnly: true},
	"steps":   {doc: "The steps, in order. The first failure ends the scenario."},

	"dismissNotices":             {doc: "Close a harmless notice that no step expects. True by default.", ownOnly: true},
	"closeTestClientOnFinish":    {doc: "Close the client at the end. True by default."},
	"dismissStartupDialogs":      {doc: "Close start-up dialogs before the steps. True by default."},
	"startupDialogButtons":       {doc: "The buttons that may be pressed in a start-up dialog."},
	"startupDialogAttempts":      {doc: "The most start-up dialogs to close.", least: 1, most: 1000},
	"restartTestClientOnStartup": {doc: "Accept an offer to restart the client."},
	"startupSettleSeconds":       {doc: "Seconds to wait before the first step.", most: hour},
	"navigationLink":             {doc: "Has no effect."},
	"conformanceCases":           {doc: "Has no effect."},
	"uiaBeforeSteps":             {doc: "UI Automation steps to serve by sight before the steps."},
	"uiaSteps":                   {doc: "UI Automation steps to serve by sight after the steps."},
	"UIAStep.action": {doc: "What UI Automation does.", fixed: true, enum: "inspect wait invoke legacyInvoke click clickWindow " +
		"clickActiveFieldButton setValue typeText typeTextWindow pasteTextWindow pressKey pressKeyWindow toggle sleep"},
	"UIAStep.name": {doc: "A glob on the element's name."},

	"action":    {doc: "What the step does."},
	"via":       {doc: "Forces a route.", enum: "screen testclient", fixed: true, ownOnly: true},
	"at":        {doc: "Where the pointer acts.", ownOnly: true},
	"to":        {doc: "Where a drag ends.", ownOnly: true},
	"x":         {doc: "Pixels from the left edge of the screen.", most: 32767},
	"y":         {doc: "Pixels from the top edge of the screen.", most: 32767},
	"direction": {doc: "The side that a scroll reveals, or the way of a row search.", enum: "up down left right both", fixed: true},
	"notches":   {doc: "How far the wheel turns.", least: 1, most: 1000, ownOnly: true},

	"form":             {doc: "The alias of a form that an earlier step saved. By default, the active form."},
	"formName":         {doc: "The name of a form in the configuration."},
	"title":            {doc: "The caption on the screen."},
	"objectName":       {doc: "The name in the configuration."},
	"metadataFullName": {doc: "The type that a choice form lists, such as Справочник.Контрагенты."},
	"saveAs":           {doc: "An alias for later steps.", shape: aliasShape, fixed: true},
	"newForm":          {doc: "Wait for a form that has just opened."},
	"field":            {doc: "The field, or the column of a cell."},
	"button":           {doc: "The button."},
	"table":            {doc: "The table or tree."},
	"element":          {doc: "The element, of the type in elementType."},
	"elementType":      {doc: "The type of the element; field by default.", enum: "field button table group decoration addition"},
	"clickMode":        {doc: "How TestClient presses.", enum: "auto form command uia activated"},
	"depth":            {doc: "How many levels to list.", least: 1, most: 100},

	"Selector.role":      {doc: "The kind of the element on the screen.", enum: "button field link tab cell checkbox text", fixed: true, ownOnly: true},
	"Selector.dialog":    {doc: "The title of the dialog that holds the element.", ownOnly: true},
	"Selector.group":     {doc: "The title of the group that holds the element.", ownOnly: true},
	"Selector.near":      {doc: "The caption of a neighbour.", ownOnly: true},
	"Selector.column":    {doc: "The header of a cell's column.", ownOnly: true},
	"Selector.row":       {doc: "The text of another cell in the same row.", ownOnly: true},
	"Selector.rowNumber": {doc: "A row among those on the screen, from 1; -1 is the last.", least: -1000, most: 1000, ownOnly: true},
	"Selector.picture":   {doc: "An icon, as a small PNG in base64.", fixed: true, ownOnly: true},

	"value":   {doc: "The text to enter or to choose."},
	"submit":  {doc: "Press Enter after the text.", ownOnly: true},
	"replace": {doc: "Replace the present text; false appends to it."},
	"key":     {doc: "A key or a chord, such as ctrl+s."},
	"checked": {doc: "The state to set. True by default."},
	"column":  {doc: "The title of the column."},

	"text":     {doc: "The text to look for on the screen, or in the dialog.", expects: true, ownOnly: true},
	"expected": {doc: "What the value must be.", expects: true},
	"baseline": {doc: "The stored picture: a path from this file's folder.", shape: pngShape, fixed: true, expects: true, ownOnly: true},
	"mask":     {doc: "Regions to leave out of the comparison.", ownOnly: true},
	"width":    {doc: "The width in pixels.", least: 1, most: 32767},
	"height":   {doc: "The height in pixels.", least: 1, most: 32767},
	"finding": {doc: "The kind of finding.",
		enum: "error-dialog error-message clipped overlap contrast blank encoding identifier missing-object mixed-alphabet"},
	"contains":        {doc: "A part that the value must have.", expects: true},
	"notEmpty":        {doc: "true requires any value.", expects: true},
	"exists":          {doc: "false requires absence.", expects: true},
	"visible":         {doc: "Whether the element is visible.", expects: true},
	"enabled":         {doc: "Whether the element is enabled.", expects: true},
	"readOnly":        {doc: "Whether the element is read-only.", expects: true},
	"marked":          {doc: "Whether the button is pressed.", expects: true},
	"expanded":        {doc: "Whether the group or row is expanded.", expects: true},
	"canExpand":       {doc: "Whether the row has children.", expects: true},
	"expectedCount":   {doc: "The number of selected rows.", most: 1e9, expects: true},
	"expectedRows":    {doc: "The height of the spreadsheet.", most: 1e9, expects: true},
	"expectedColumns": {doc: "The width of the spreadsheet.", most: 1e9, expects: true},
	"stateContains":   {doc: "A part of the spreadsheet's state text.", expects: true},

	"link":         {doc: "An e1cib link."},
	"command":      {doc: "The link to run, or the name of a form's command."},
	"kind":         {doc: "The kind of the object that uuid names.", enum: "catalog document"},
	"metadataKind": {doc: "The kind of the form's owner.", enum: "catalog document task dataProcessor report commonForm"},
	"metadataName": {doc: "The name of the catalogue, document or other owner."},
	"uuid":         {doc: "The identifier of an object.", shape: uuidShape},
	"targetForm":   {doc: "The form that is to appear."},

	"row":           {doc: "The row, as the texts of its cells by column."},
	"expandParents": {doc: "Rows of a tree to expand first, in order."},
	"select":        {doc: "Also choose the row, which opens it. True by default."},
	"finishRow":     {doc: "Finish editing the row. True by default."},

	"strategy":      {doc: "How the reference is chosen.", enum: "auto dropdownExact typeAhead choiceForm"},
	"match":         {doc: "The entry with exactly this text, or the first that typing offers.", enum: "exact first"},
	"strict":        {doc: "Read the value back and compare it.", expects: true},
	"choiceForm":    {doc: "The choice form."},
	"choiceTable":   {doc: "For a cell, the table of the choice form."},
	"choiceRow":     {doc: "For a cell, the row of the choice form."},
	"choiceField":   {doc: "The column of the choice form that shows the reference."},
	"referenceType": {doc: "The type to pick for a field of a composite type."},
	"reference":     {doc: "The object to choose, by its identifier."},
	"Reference.kind": {doc: "The kind of the object.",
		enum: "catalog document chartOfCharacteristicTypes chartOfAccounts chartOfCalculationTypes"},

	"onPrompt":     {doc: "The answer to the question about saving.", enum: "discard save cancel"},
	"dialogTitle":  {doc: "A part of the dialog's title."},
	"dialogButton": {doc: "The dialog's button: its title, or a selector."},
	"optional":     {doc: "Pass even if no dialog comes."},
	"waitClosed":   {doc: "Wait until the form is gone. True by default."},

	"seconds":         {doc: "How long, in seconds.", least: instant, most: hour},
	"timeout":         {doc: "The longest wait, in seconds.", least: instant, most: day},
	"promptTimeout":   {doc: "Seconds to wait for the question.", least: instant, most: day},
	"pollingInterval": {doc: "Seconds between looks.", least: instant, most: hour},
	"onChangeWait":    {doc: "Seconds to wait after finishing a row.", most: hour},
	"attempts":        {doc: "How many times to try.", least: 1, most: 10000},

	"ServerScenario.cleanup": {doc: "Mark the created objects for deletion. True by default."},
	"ServerScenario.finally": {doc: "Commands that are always sent at the end, last first."},
	"ServerStep.assert":      {doc: "Checks of the answer."},
	"request":                {doc: "A command of the bridge and its arguments."},
	"redactRequest":          {doc: "Dotted paths of the request to hide in reports."},
	"retry":                  {doc: "Repeats the step until it passes."},
	"delaySeconds":           {doc: "Seconds between attempts; 1 by default.", most: hour},
	"path":                   {doc: "A dotted path in the answer, such as rows.0.Код.presentation."},
	"operator": {doc: "The comparison; eq by default.", fixed: true,
		enum: "eq ne gt gte lt lte contains matches exists empty notEmpty"},

	"arrange":   {doc: "A server scenario that prepares data, or its path."},
	"ui":        {doc: "The UI scenario, or its path."},
	"assert":    {doc: "A server scenario that checks the result, or its path."},
	"cleanup":   {doc: "A server scenario that always runs last, or its path."},
	"failFast":  {doc: "Stop after the first scenario that fails."},
	"scenarios": {doc: "The scenarios, in order."},
	"id":        {doc: "A label for reports."},
	"source":    {doc: "Where the scenario came from."},
	"before":    {doc: "A server scenario that prepares data, or its path."},
	"after":     {doc: "A server scenario that checks the result, or its path."},
	"finally":   {doc: "A server scenario that always runs last, or its path."},
}
