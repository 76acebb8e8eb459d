package strictyaml

import (
	"encoding"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"oko/internal/lang"
)

// Decode fills the value that into points to, as far as it can, and returns what did not fit.
//
// Struct fields go by their json tags, and embedded structs are flattened. A string takes any scalar, as
// written. A member that is null counts as absent. A json.RawMessage takes any value, and a *Node takes the
// node itself. The error of an encoding.TextUnmarshaler is shown, so it must not quote a secret.
func (n *Node) Decode(into any) Problems {
	var d decoder
	d.decode(n, reflect.ValueOf(into).Elem(), lang.Deferf("this value"))
	return d.problems
}

// Field is a field of a struct, under the name that a file gives it.
type Field struct {
	Key string
	// Required is set for a field with no omitempty or omitzero. It is for validators: Decode demands no field.
	Required bool
	reflect.StructField
}

var fieldsByType sync.Map

// Fields lists the fields of a struct type that Decode fills. The list is shared, and must not be changed.
func Fields(structType reflect.Type) []Field {
	if known, ok := fieldsByType.Load(structType); ok {
		return known.([]Field)
	}
	var fields []Field
	for _, field := range reflect.VisibleFields(structType) {
		if key, options, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && key != "-" && field.IsExported() {
			fields = append(fields, Field{Key: key, Required: !strings.Contains(options, "omit"), StructField: field})
		}
	}
	fieldsByType.Store(structType, fields)
	return fields
}

type decoder struct {
	problems Problems
}

// decode fills out from node. The subject is what a message calls the node.
func (d *decoder) decode(node *Node, out reflect.Value, subject any) {
	switch target := out.Addr().Interface().(type) {
	case *json.RawMessage:
		*target = node.JSON()
	case **Node:
		if node.Kind != Null {
			*target = node
		}
	case encoding.TextUnmarshaler:
		if node.Kind != Null && d.require(node.IsScalar(), node, subject, lang.Deferf("text")) {
			if err := target.UnmarshalText([]byte(node.Text)); err != nil {
				d.problems.Addf(node, "%s: %v", subject, err)
			}
		}
	default:
		if node.Kind != Null {
			d.decodeKind(node, out, subject)
		}
	}
}

func (d *decoder) decodeKind(node *Node, out reflect.Value, subject any) {
	switch out.Kind() {
	case reflect.Pointer:
		if out.IsNil() {
			out.Set(reflect.New(out.Type().Elem()))
		}
		d.decode(node, out.Elem(), subject)
	case reflect.Struct:
		if d.require(node.Kind == Mapping, node, subject, lang.Deferf("a mapping of keys to values")) {
			d.decodeStruct(node, out)
		}
	case reflect.Map:
		if d.require(node.Kind == Mapping, node, subject, lang.Deferf("a mapping of keys to values")) {
			d.decodeMap(node, out)
		}
	case reflect.Slice:
		if d.require(node.Kind == List, node, subject, lang.Deferf("a list")) {
			d.decodeList(node, out, subject)
		}
	case reflect.String:
		if d.require(node.IsScalar(), node, subject, lang.Deferf("text")) {
			out.SetString(node.Text)
		}
	case reflect.Bool:
		if d.require(node.Kind == Bool, node, subject, lang.Deferf("true or false")) {
			out.SetBool(strings.EqualFold(node.Text, "true"))
		}
	default:
		d.decodeNumber(node, out, subject)
	}
}

func (d *decoder) require(ok bool, node *Node, subject any, wanted lang.Message) bool {
	if !ok {
		d.problems.Addf(node, "%s must be %s", subject, wanted)
	}
	return ok
}

func (d *decoder) decodeStruct(node *Node, out reflect.Value) {
	fields := Fields(out.Type())
	keys := make([]string, len(fields))
	for i, field := range fields {
		keys[i] = field.Key
	}
	for _, member := range node.Children {
		if i := slices.Index(keys, member.Key); i >= 0 {
			d.decode(member, out.FieldByIndex(fields[i].Index), strconv.Quote(member.Key))
		} else {
			d.problems.Addf(member, "unknown field %.60q%s", member.Key, DidYouMean(member.Key, keys))
		}
	}
}

func (d *decoder) decodeMap(node *Node, out reflect.Value) {
	if out.IsNil() {
		out.Set(reflect.MakeMap(out.Type()))
	}
	for _, member := range node.Children {
		value := reflect.New(out.Type().Elem()).Elem()
		d.decode(member, value, fmt.Sprintf("%.60q", member.Key))
		out.SetMapIndex(reflect.ValueOf(member.Key).Convert(out.Type().Key()), value)
	}
}

func (d *decoder) decodeList(node *Node, out reflect.Value, subject any) {
	out.Set(reflect.MakeSlice(out.Type(), len(node.Children), len(node.Children)))
	for i, item := range node.Children {
		if item.Kind == Null {
			d.problems.Addf(item, "an item of %s is empty", subject)
		}
		d.decode(item, out.Index(i), lang.Deferf("an item of %s", subject))
	}
}

func (d *decoder) decodeNumber(node *Node, out reflect.Value, subject any) {
	number, err := strconv.ParseFloat(node.Text, 64)
	if !d.require(node.Kind == Number && err == nil, node, subject, lang.Deferf("a number, such as 5, with no quotes")) {
		return
	}
	if out.CanFloat() {
		out.SetFloat(number)
		return
	}
	// Above 2^53 a float no longer holds every whole number.
	whole := number == math.Trunc(number) && math.Abs(number) < 1<<53
	switch {
	case whole && out.CanInt() && !out.OverflowInt(int64(number)):
		out.SetInt(int64(number))
	case whole && out.CanUint() && number >= 0 && !out.OverflowUint(uint64(number)):
		out.SetUint(uint64(number))
	default:
		d.problems.Addf(node, "%s must be a whole number within range", subject)
	}
}
