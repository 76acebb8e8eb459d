package scenarios

import (
	"reflect"
	"slices"
	"strings"

	"oko/internal/strictyaml"
)

// selectorIgnores lists, for each selector, the fields that mean nothing in it.
var selectorIgnores = map[string]string{
	"targetForm": "metadataFullName", "choiceForm": "saveAs",
	"field": formOnly, "button": formOnly, "element": formOnly, "table": formOnly, "choiceTable": formOnly, "dialogButton": formOnly,
}

const formOnly = "formName metadataFullName saveAs"

var lookFields = strictyaml.Fields(reflect.TypeFor[Look]())

func (c stepCheck) selectors() {
	for _, selector := range c.step.Children {
		ignored, isSelector := selectorIgnores[selector.Key]
		if !isSelector || selector.Kind != strictyaml.Mapping || !c.reads(selector.Key) {
			continue
		}
		names := []string{"title", "objectName"}
		if ignored != formOnly {
			names = append(names, "formName")
		}
		// An empty table is the one that has the step's columns.
		byColumns := c.own && selector.Key == "table" && c.has("field", "row")
		if (c.own || c.spec.traits&isCheck != 0) && !byColumns && !hasAny(selector, append(names, "metadataFullName", "picture", "column")...) {
			c.problems.Addf(selector, "%q needs %s", selector.Key, alternatives(names))
		}
		for key := range strings.FieldsSeq(ignored) {
			if member := selector.Get(key); member != nil && c.own {
				c.problems.Addf(member, "%q does not take %q", selector.Key, key)
			}
		}
		c.look(selector)
	}
}

// look refuses what only the screen can tell in a step that goes to TestClient, which would act on any namesake.
func (c stepCheck) look(selector *node) {
	byScreen := c.spec.traits&onScreen != 0 && !c.has("table", "form", "formName", "title", "objectName", "clickMode") &&
		Route(c.text("via")) != ViaTestClient && slices.Contains([]string{"button", "field", "element"}, selector.Key) && c.action != HandleDialog
	for _, field := range lookFields {
		if member := selector.Get(field.Key); member != nil && c.own && !byScreen {
			c.problems.Addf(member, "%s cannot use %q here: it is for a step that goes by the screen and names no form or table", c.action, field.Key)
		}
	}
	if picture := selector.Get("picture"); picture.IsScalar() {
		if _, err := (Look{Picture: picture.Text}).Image(); err != nil {
			c.problems.Addf(picture, "%v", err)
		}
	}
}
