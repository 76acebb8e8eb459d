package scenarios

import (
	"strings"

	"oko/internal/lang"
	"oko/internal/strictyaml"
)

func clickRule(c stepCheck) {
	c.ignoredIf(c.has("at"), lang.Deferf(`together with "at"`), strings.Fields(inForm+"button field element clickMode")...)
	c.ignoredIf(c.has("button"), lang.Deferf(`together with "button"`), "field", "element")
	c.ignoredIf(c.has("field"), lang.Deferf(`together with "field"`), "element")
}

func pressKeyRule(c stepCheck) {
	key := c.step.Get("key")
	if !c.own || !key.IsScalar() || isBlank(key) || placeholder.MatchString(key.Text) {
		return
	}
	if _, err := ParseChord(key.Text); err != nil {
		c.problems.Addf(key, "%v", err)
	}
}

func linkRule(c stepCheck) {
	if c.has("uuid") && !c.has("link") {
		c.need("kind")
		c.need("metadataName")
	}
	if !c.own {
		c.need("targetForm")
	}
}

func openFormRule(c stepCheck) {
	kind := c.text("metadataKind")
	if placeholder.MatchString(kind) {
		return
	}
	if c.own && kind != "commonForm" {
		c.need("formName")
	}
	c.ignoredIf(kind != "task", lang.Deferf("for anything but a task"), "uuid")
}

func taskFormRule(c stepCheck) {
	// The bridge knows the form of this one task by itself.
	if c.text("metadataName") != "ЗадачаИсполнителя" {
		c.need("formName")
	}
}

func pauseRule(c stepCheck) {
	const longest = 60
	if length := c.step.Get("seconds"); numberOf(length) > longest {
		c.problems.Addf(length, "a pause lasts at most %d seconds", longest)
	}
}

func elementStateRule(c stepCheck) {
	c.ignoredIf(isFalse(c.step.Get("exists")), lang.Deferf("of an element that must not exist"), "visible", "enabled", "readOnly")
}

func cellRule(c stepCheck) {
	c.ignoredIf(!c.has("table"), lang.Deferf(`without "table"`), strings.Fields(inCell)...)
}

// referenceRule also turns "strict" on wherever the file asks for a check, since with the choiceForm
// strategy the bridge would otherwise skip it.
func referenceRule(c stepCheck) {
	strategy := c.text("strategy")
	inDropdown := strategy == "dropdownExact" || strategy == "typeAhead"
	switch {
	case inDropdown || strategy == "":
		if !c.own || c.has("expected") {
			c.need("value", "reference")
		}
	case c.own && c.has("expected"):
		c.need("value", "reference", "row", "choiceRow")
	}
	c.ignoredIf(inDropdown, lang.Deferf("with this strategy"), "choiceForm", "choiceTable", "choiceRow")

	strict, checked := c.step.Get("strict"), c.own || c.has("expected")
	switch {
	case strict == nil && checked:
		add(c.step, "strict", strictyaml.Bool, "true")
	case isFalse(strict) && checked:
		c.problems.Addf(strict, `"strict": false would leave the chosen value unchecked`)
	case strict != nil && !isFalse(strict) && !c.own:
		c.need("value", "expected", "reference")
	}
}
