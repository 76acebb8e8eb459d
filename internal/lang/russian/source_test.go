package russian

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// unread are the folders with none of Oko's messages. The prompts and MCP speak to models.
var unread = strings.Fields(`bench eval scripts testdata practice modeltest browsertest prompt mcp`)

// message is a text that the source hands to package lang.
type message struct {
	text  string
	place token.Position
}

// source is the product's code. It is read without types, which is quick and covers every system's files.
type source struct {
	positions *token.FileSet
	calls     []call
	constants map[string]ast.Expr
	// listed are the messages of templates and vocabularies.
	listed []func() message
	// translators has, for each function that takes messages, the places of those arguments.
	translators map[string][]int
}

type call struct {
	*ast.CallExpr
	pkg, callee string
	// caller and its parameters are those of the function in which the call stands.
	caller     string
	parameters []string
}

var templateMessage = regexp.MustCompile(`[{( ]\$?\.?(?:[sS]ay|Lang\.Translate) ("(?:[^"\\]|\\.)*")`)

func readSource(t *testing.T) *source {
	t.Helper()
	s := &source{positions: token.NewFileSet(), constants: map[string]ast.Expr{}, translators: map[string][]int{
		"lang.Text": {0}, "lang.Sprintf": {0}, "lang.Errorf": {0}, "lang.Deferf": {0}, ".Translate": {0}, ".Sprintf": {0},
	}}
	root := os.DirFS("../../..")
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if base := entry.Name(); entry.IsDir() && (base[0] == '.' || slices.Contains(unread, base)) {
			return fs.SkipDir
		}
		if kind := path.Ext(name); kind != ".go" && kind != ".html" || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		content, err := fs.ReadFile(root, name)
		if err != nil {
			return err
		}
		return s.add(name, string(content))
	})
	if err != nil {
		t.Fatal(err)
	}
	for s.findTranslator() {
		continue
	}
	return s
}

func (s *source) add(name, content string) error {
	if path.Ext(name) == ".html" {
		for _, found := range templateMessage.FindAllStringSubmatch(content, -1) {
			text, _ := strconv.Unquote(found[1])
			s.listed = append(s.listed, func() message { return message{text, token.Position{Filename: name}} })
		}
		return nil
	}
	file, err := parser.ParseFile(s.positions, name, content, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	for _, declaration := range file.Decls {
		within := call{pkg: file.Name.Name}
		if f, ok := declaration.(*ast.FuncDecl); ok {
			within.caller = functionName(within.pkg, f.Name.Name, f.Recv != nil)
			for _, field := range f.Type.Params.List {
				for _, parameter := range field.Names {
					within.parameters = append(within.parameters, parameter.Name)
				}
			}
		}
		for node := range ast.Preorder(declaration) {
			s.note(node, file, within)
		}
	}
	return nil
}

func (s *source) note(node ast.Node, file *ast.File, within call) {
	switch node := node.(type) {
	case *ast.CallExpr:
		within.CallExpr, within.callee = node, calleeName(node.Fun, file)
		s.calls = append(s.calls, within)
	case *ast.GenDecl:
		for _, spec := range node.Specs {
			if constant, ok := spec.(*ast.ValueSpec); ok && node.Tok == token.CONST {
				for i, value := range constant.Values {
					s.constants[within.pkg+"."+constant.Names[i].Name] = value
				}
			}
		}
	case *ast.CompositeLit:
		if generic, ok := node.Type.(*ast.IndexExpr); ok && calleeName(generic.X, file) == "lang.Words" {
			for _, word := range node.Elts {
				s.listed = append(s.listed, func() message {
					text, _ := s.constant(within.pkg, word)
					return message{text, s.positions.Position(word.Pos())}
				})
			}
		}
	}
}

// functionName knows a method by its name alone, and by its package unless it is exported.
func functionName(pkg, name string, isMethod bool) string {
	switch {
	case !isMethod:
		return pkg + "." + name
	case ast.IsExported(name):
		return "." + name
	}
	return pkg + ".." + name
}

func calleeName(callee ast.Expr, file *ast.File) string {
	switch callee := callee.(type) {
	case *ast.Ident:
		return functionName(file.Name.Name, callee.Name, false)
	case *ast.SelectorExpr:
		owner, ok := callee.X.(*ast.Ident)
		if ok && slices.ContainsFunc(file.Imports, func(i *ast.ImportSpec) bool { return path.Base(strings.Trim(i.Path.Value, `"`)) == owner.Name }) {
			return functionName(owner.Name, callee.Sel.Name, false)
		}
		return functionName(file.Name.Name, callee.Sel.Name, true)
	}
	return ""
}

// constant returns the value of a constant text.
func (s *source) constant(pkg string, e ast.Expr) (string, bool) {
	switch e := e.(type) {
	case *ast.BasicLit:
		text, err := strconv.Unquote(e.Value)
		return text, err == nil
	case *ast.BinaryExpr:
		left, isLeft := s.constant(pkg, e.X)
		right, isRight := s.constant(pkg, e.Y)
		return left + right, isLeft && isRight
	case *ast.Ident:
		return s.constant(pkg, s.constants[pkg+"."+e.Name])
	case *ast.SelectorExpr:
		if owner, ok := e.X.(*ast.Ident); ok {
			return s.constant(owner.Name, e.Sel)
		}
	}
	return "", false
}

// translated yields the arguments that are given as messages.
func (s *source) translated(yield func(call, ast.Expr) bool) {
	for _, c := range s.calls {
		for _, i := range s.translators[c.callee] {
			if i < len(c.Args) && !yield(c, c.Args[i]) {
				return
			}
		}
	}
}

// parameter returns the place of an argument among the caller's own parameters, or -1.
func (c call) parameter(argument ast.Expr) int {
	if name, ok := argument.(*ast.Ident); ok {
		return slices.Index(c.parameters, name.Name)
	}
	return -1
}

// findTranslator learns of functions, such as verdict.Errorf, that pass a parameter on as a message.
func (s *source) findTranslator() (found bool) {
	for c, argument := range s.translated {
		if i := c.parameter(argument); i >= 0 && !slices.Contains(s.translators[c.caller], i) {
			s.translators[c.caller], found = append(s.translators[c.caller], i), true
		}
	}
	return found
}

func (s *source) messages() (all []message) {
	for c, argument := range s.translated {
		if text, ok := s.constant(c.pkg, argument); ok {
			all = append(all, message{text, s.positions.Position(argument.Pos())})
		}
	}
	for _, listed := range s.listed {
		all = append(all, listed())
	}
	return all
}
