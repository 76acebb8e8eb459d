package onec

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"oko/internal/lang"
	"oko/internal/strictyaml"
	"oko/internal/textfile"
)

// testDatabase is an entry of CodexTestBridge's test-databases.json.
type testDatabase struct {
	Path       string `json:"path"`
	Srvr       string `json:"Srvr"`
	Ref        string `json:"Ref"`
	Connection string `json:"IBConnectionString"`
	User       string `json:"User"`
	Password   string `json:"Password"`
	Bridge     struct {
		AppName string `json:"AppName"`
		BaseURL string `json:"BaseUrl"`
	} `json:"Bridge"`
}

func (h Host) testDatabases(explicit string) ([]listed, []string, error) {
	file, err := h.chosenDatabasesFile(explicit)
	if err != nil {
		return nil, nil, err
	}
	chosen := file != ""
	file = h.resolve(h.WorkDir, cmp.Or(file, "test-databases.json"))
	root, err := readMapping(file)
	if !chosen && errors.Is(err, fs.ErrNotExist) {
		return nil, []string{lang.Sprintf("%s (absent)", file)}, nil
	}
	if err != nil {
		return nil, nil, err
	}
	list := root.Get("databases")
	if list == nil || list.Kind != strictyaml.List {
		return nil, nil, lang.Errorf(`%s: "databases" must be a list`, file)
	}
	var bases []listed
	for _, node := range list.Items() {
		var entry testDatabase
		problems := decodeKnown(node, &entry)
		base, err := entry.base()
		base.Platform = h.getenv(executableVariable)
		bases = append(bases, listed{entry.names(), fmt.Sprintf("%s:%d", file, node.Line), base, errors.Join(problems.Err(), err)})
	}
	return bases, []string{file}, nil
}

// chosenDatabasesFile returns the path that the user has set in any way, or "".
func (h Host) chosenDatabasesFile(explicit string) (string, error) {
	if file := cmp.Or(explicit, h.getenv("CODEX_1C_TEST_DATABASES")); file != "" {
		return file, nil
	}
	homes := append([]string{h.getenv("CODEX_HOME")}, within([]string{h.Home}, ".codex")...)
	files := within(homes, "1c", "local.json")
	if len(files) == 0 {
		return "", nil
	}
	root, err := readMapping(files[0])
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	var local struct {
		Path string `json:"testDatabasesPath"`
	}
	if err := decodeKnown(root, &local).Err(); err != nil || local.Path == "" {
		return "", err
	}
	return h.resolve(filepath.Dir(files[0]), local.Path), nil
}

func (d testDatabase) names() []string {
	folder := path.Base(strings.ReplaceAll(d.Path, `\`, "/"))
	return slices.DeleteFunc([]string{d.Ref, folder, d.Bridge.AppName}, func(name string) bool { return name == "" || name == "." })
}

func (d testDatabase) base() (base Base, err error) {
	switch {
	case d.Srvr != "" && d.Ref != "":
		base.Server = d.Srvr + `\` + d.Ref
	case d.Connection != "":
		base, err = parseConnection(d.Connection)
	default:
		err = lang.Errorf(`the entry needs "Srvr" and "Ref", or "IBConnectionString"`)
	}
	if d.User != "" {
		base.User, base.Password = d.User, d.Password
	}
	if d.Bridge.BaseURL != "" {
		base.Bridge = &Bridge{URL: d.Bridge.BaseURL}
	}
	return base, err
}

// readMapping reads a JSON file that holds one object.
func readMapping(file string) (*strictyaml.Node, error) {
	text, err := textfile.Read(file, maxFileSize)
	if err != nil {
		return nil, err
	}
	root, problems := strictyaml.Parse(file, text)
	if len(problems) == 0 && (root == nil || root.Kind != strictyaml.Mapping) {
		problems = append(problems, strictyaml.Problem{File: file, Message: lang.Text("the file must hold a JSON object")})
	}
	return root, problems.Err()
}

// decodeKnown fills a struct and ignores unknown fields: the bridge's files also serve other tools.
func decodeKnown(node *strictyaml.Node, into any) strictyaml.Problems {
	return knownPart(node, reflect.TypeOf(into).Elem()).Decode(into)
}

func knownPart(node *strictyaml.Node, shape reflect.Type) *strictyaml.Node {
	if node.Kind != strictyaml.Mapping || shape.Kind() != reflect.Struct {
		return node
	}
	part := *node
	part.Children = nil
	for _, field := range strictyaml.Fields(shape) {
		if member := node.Get(field.Key); member != nil {
			part.Children = append(part.Children, knownPart(member, field.Type))
		}
	}
	return &part
}
