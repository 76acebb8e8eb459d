package scenarios

import (
	"maps"
	"reflect"
	"slices"
	"strconv"

	"oko/internal/lang"
	"oko/internal/strictyaml"
)

func (l *loader) ui(root *node, own bool) {
	l.values(root, reflect.TypeFor[Scenario](), own)
	l.placeholders(root, own)
	forms := make(map[string]bool)
	for _, step := range root.Get("steps").Items() {
		if button := step.Get("dialogButton"); button.IsScalar() {
			wrap(button, "title")
		}
		if action, known := l.action(step.Get("action"), own); known {
			check := stepCheck{problems: &l.problems, step: step, action: action, spec: actions[action], fields: actions[action].fields(), own: own}
			check.run()
			check.aliases(forms)
		} else {
			forms[textOf(step.Get("saveAs"))], forms[textOf(step.At("targetForm.saveAs"))] = true, true
		}
	}
}

var actionNames = func() []string {
	var names []string
	for _, action := range slices.Sorted(maps.Keys(actions)) {
		names = append(names, string(action))
	}
	return names
}()

func (l *loader) action(n *node, own bool) (Action, bool) {
	if !n.IsScalar() || isBlank(n) {
		return "", false
	}
	if n.Text == "inspectUI" {
		n.Text = string(InspectUI)
	}
	known := respell(n, actionNames, own)
	switch action := Action(n.Text); {
	case slices.Contains([]Action{Zoom, Done, Fail, Ask}, action):
		l.problems.Addf(n, "%q is for a model to say; a file cannot hold it", action)
	case !known:
		l.problems.Addf(n, "unknown action %.60q%s", action, strictyaml.DidYouMean(n.Text, actionNames))
	case !own && !action.InBridge():
		l.problems.Addf(n, "%q %s", action, lang.Deferf(needsOwnFormat))
	default:
		return action, true
	}
	return "", false
}

// stepCheck checks one step against its action's entry in the table.
type stepCheck struct {
	problems *Problems
	step     *node
	action   Action
	spec     actionSpec
	fields   []string
	own      bool
}

func (c stepCheck) reads(key string) bool   { return slices.Contains(c.fields, key) }
func (c stepCheck) has(keys ...string) bool { return hasAny(c.step, keys...) }
func (c stepCheck) text(key string) string  { return textOf(c.step.Get(key)) }

func (c stepCheck) run() {
	if notEmpty := c.step.Get("notEmpty"); isFalse(notEmpty) && c.own {
		c.problems.Addf(notEmpty, `"notEmpty": false checks nothing; to require an empty value, write expected: ""`)
	} else if isFalse(notEmpty) {
		remove(c.step, notEmpty)
	}
	c.strayFields()
	c.requiredFields()
	for _, group := range choices(c.spec.exclusive) {
		for i, key := range group {
			c.ignoredIf(c.has(key), lang.Deferf("together with %s", strconv.Quote(key)), group[i+1:]...)
		}
	}
	if c.reads("title") {
		c.ignoredIf(c.has("form"), lang.Deferf(`together with "form"`), "formName", "title", "objectName")
		c.ignoredIf(c.has("formName") && !c.has("newForm"), lang.Deferf(`together with "formName"`), "title", "objectName")
	}
	c.selectors()
	c.route()
	c.direction()
	if c.spec.rule != nil {
		c.spec.rule(c)
	}
}

// mayNotIgnore holds for any field of Oko's files. In the bridge's, it holds where a check would be lost.
func (c stepCheck) mayNotIgnore(member *node) bool {
	narrowsCheck := c.spec.traits&isCheck != 0 && slices.Contains([]string{"row", "value", "checked"}, member.Key)
	waivesCheck := member.Key == "strict" && isFalse(member)
	return c.own || narrowsCheck || fieldSpecs[member.Key].expects && !waivesCheck
}

// ignoredIf reports those of the keys that the step has, if under a condition they would have no effect.
func (c stepCheck) ignoredIf(condition bool, circumstance lang.Message, keys ...string) {
	for _, key := range keys {
		if member := c.step.Get(key); condition && member != nil && c.mayNotIgnore(member) {
			c.problems.Addf(member, "%s would ignore %q %s", c.action, key, circumstance)
		}
	}
}

var stepFields = strictyaml.Fields(reflect.TypeFor[Step]())

func (c stepCheck) strayFields() {
	for _, field := range stepFields {
		if member := c.step.Get(field.Key); member != nil && !c.reads(field.Key) && c.mayNotIgnore(member) {
			c.problems.Addf(member, "%s does not take %q%s", c.action, field.Key, strictyaml.DidYouMean(field.Key, c.fields))
		}
	}
}

func (c stepCheck) need(keys ...string) bool {
	if !c.has(keys...) {
		c.problems.Addf(c.step, "%s needs %s", c.action, alternatives(keys))
	}
	return c.has(keys...)
}

func (c stepCheck) requiredFields() {
	var reported []string
	for _, group := range choices(c.spec.ownNeeds) {
		if c.own || c.lacksSubject(group[0]) {
			if !c.need(group...) {
				reported = append(reported, group[0])
			}
		}
	}
	for _, group := range choices(c.spec.needs) {
		if !slices.Contains(reported, group[0]) {
			c.need(group...)
		}
	}
}

// lacksSubject finds a check of the bridge that would look at whichever element comes first. There the step's
// own title or objectName may stand for its selector, and a form's only table needs no name.
func (c stepCheck) lacksSubject(selector string) bool {
	return c.spec.traits&isCheck != 0 && slices.Contains([]string{"field", "button", "element"}, selector) && !c.has("title", "objectName")
}

func (c stepCheck) route() {
	switch via := c.step.Get("via"); {
	case Route(textOf(via)) == ViaScreen && c.spec.traits&onScreen == 0:
		c.problems.Addf(via, "%s cannot go by the screen", c.action)
	case Route(textOf(via)) == ViaTestClient && (c.spec.traits&inBridge == 0 || c.has("at")):
		c.problems.Addf(via, "this %s cannot go to TestClient", c.action)
	}
}

func (c stepCheck) direction() {
	direction := Direction(c.text("direction"))
	if c.action == Scroll && direction == Both || c.reads("row") && (direction == Left || direction == Right) {
		c.problems.Addf(c.step.Get("direction"), "%s cannot go in the direction %q", c.action, direction)
	}
}

// aliases checks the form that the step uses, then adds the one that it saves.
func (c stepCheck) aliases(forms map[string]bool) {
	if form := c.step.Get("form"); form.IsScalar() && c.reads("form") && !forms[form.Text] {
		c.problems.Addf(form, "no earlier step saves a form as %.60q%s", form.Text, nearest(form.Text, forms))
	}
	if c.reads("saveAs") {
		forms[c.text("saveAs")] = true
	}
	if c.reads("targetForm") {
		forms[textOf(c.step.At("targetForm.saveAs"))] = true
	}
}
