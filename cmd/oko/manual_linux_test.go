package main

import (
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

const repository = "../.."

// manualPage is a Markdown file of the README, the manual or a skill.
type manualPage struct {
	path     string
	examples []example
	// spans are the pieces of code inside sentences and tables.
	spans   []string
	links   []string
	anchors map[string]bool
}

// example is a block of code. Its fence says its sort, and with title="NAME" makes it a file for the page's commands.
type example struct {
	page       *manualPage
	line       int
	sort, file string
	text       string
}

func manualPages(t *testing.T) []*manualPage {
	t.Helper()
	var pages []*manualPage
	for _, pattern := range []string{"README*.md", "docs/*.md", "skills/*/*.md"} {
		paths, _ := fs.Glob(os.DirFS(repository), pattern)
		if len(paths) == 0 {
			t.Fatalf("no page is named %s", pattern)
		}
		for _, path := range paths {
			pages = append(pages, readManualPage(t, path))
		}
	}
	return pages
}

func readManualPage(t *testing.T, path string) *manualPage {
	t.Helper()
	source, err := os.ReadFile(filepath.Join(repository, path))
	if err != nil {
		t.Fatal(err)
	}
	return parseManualPage(path, source)
}

var htmlLink = regexp.MustCompile(`\b(?:href|src)="([^"]*)"`)

func parseManualPage(path string, source []byte) *manualPage {
	p := &manualPage{path: path, anchors: map[string]bool{}}
	addHTML := func(lines *text.Segments) {
		for _, match := range htmlLink.FindAllSubmatch(lines.Value(source), -1) {
			p.links = append(p.links, string(match[1]))
		}
	}
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			p.addExample(node, source)
		case *ast.CodeSpan:
			p.spans = append(p.spans, plainText(node, source))
		case *ast.Heading:
			p.addAnchor(plainText(node, source))
		case *ast.Link:
			p.links = append(p.links, string(node.Destination))
		case *ast.Image:
			p.links = append(p.links, string(node.Destination))
		case *ast.HTMLBlock:
			addHTML(node.Lines())
		case *ast.RawHTML:
			addHTML(node.Segments)
		}
		return ast.WalkContinue, nil
	})
	return p
}

func (p *manualPage) addExample(node ast.Node, source []byte) {
	e := example{page: p, text: string(node.Lines().Value(source))}
	if node.Lines().Len() > 0 {
		e.line = strings.Count(string(source[:node.Lines().At(0).Start]), "\n")
	}
	if fenced, ok := node.(*ast.FencedCodeBlock); ok && fenced.Info != nil {
		e.sort, e.file, _ = strings.Cut(string(fenced.Info.Value(source)), " title=")
		e.file = strings.Trim(e.file, `"`)
	}
	p.examples = append(p.examples, e)
}

var notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)

// addAnchor names a heading as GitHub and GitLab do.
func (p *manualPage) addAnchor(heading string) {
	first := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
	anchor := first
	for n := 1; p.anchors[anchor]; n++ {
		anchor = fmt.Sprintf("%s-%d", first, n)
	}
	p.anchors[anchor] = true
}

func plainText(node ast.Node, source []byte) string {
	if leaf, ok := node.(*ast.Text); ok {
		return string(leaf.Value(source))
	}
	var all string
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		all += plainText(child, source)
	}
	return all
}

func (p *manualPage) checkLink(t *testing.T, link string) error {
	address, err := url.Parse(link)
	if err != nil || address.IsAbs() {
		return err
	}
	target := p.path
	if address.Path != "" {
		target = filepath.Join(filepath.Dir(p.path), address.Path)
	}
	if err := inRepository(target); err != nil || address.Fragment == "" {
		return err
	}
	if !readManualPage(t, target).anchors[address.Fragment] {
		return fmt.Errorf("%s has no such heading", target)
	}
	return nil
}

func inRepository(path string) error {
	_, err := fs.Stat(os.DirFS(repository), filepath.Clean(path))
	return err
}

func TestManualLinks(t *testing.T) {
	t.Parallel()
	for _, p := range manualPages(t) {
		for _, link := range p.links {
			if err := p.checkLink(t, link); err != nil {
				t.Errorf("%s: %s: %v", p.path, link, err)
			}
		}
	}
}

func TestManualMentions(t *testing.T) {
	t.Parallel()
	for _, p := range manualPages(t) {
		for _, span := range p.spans {
			if err := checkMention(strings.Fields(span)); err != nil {
				t.Errorf("%s: `%s`: %v", p.path, span, err)
			}
		}
	}
}

// TestManualExamples checks every example, and runs those that need no model and no 1C.
func TestManualExamples(t *testing.T) {
	t.Parallel()
	for _, p := range manualPages(t) {
		for _, e := range p.examples {
			t.Run(fmt.Sprintf("%s:%d", filepath.Base(p.path), e.line), func(t *testing.T) {
				reader := &exampleReader{home: newHome(t)}
				if err := reader.check(e); err != nil {
					t.Fatalf("%s:%d: %v", p.path, e.line, err)
				}
				reader.run(p)
			})
		}
	}
}

func TestManualChecksCatchMistakes(t *testing.T) {
	reader := &exampleReader{home: newHome(t)}
	for source, want := range map[string]string{
		"```ruby\nputs 1\n```":                                   "unknown sort",
		"```text\nwords\n```":                                    "unknown sort",
		"    oko demo":                                           "unknown sort",
		"```sh\nokoo demo\n```":                                  "unknown program",
		"```sh\noko dem\n```":                                    "unknown command",
		"```sh\noko demo || sudo oko demo --fast\n```":           "unknown flag",
		"```sh\noko run --base trade\n```":                       "at least 1 arg",
		"```sh\noko demo --fault slower\n```":                    "slower",
		"```sh\nsh -c 'make dsit'\n```":                          "no target",
		"```sh\ngo test ./cmd/oko -run 'Manual|Nothing9'\n```":   "Nothing9",
		"```powershell\ngo version; .\\oko.exe demo --fast\n```": "unknown flag",
		"```powershell\npowershell -File scripts\\no.ps1\n```":   "no.ps1",
		"```groovy\nsh 'oko demo --fast'\n```":                   "unknown flag",
		"```yaml\njobs: {a: {steps: [{run: oko rn}]}}\n```":      "unknown command",
		"```yaml\noko: 1\nsteps: [{action: clik}]\n```":          "clik",
		"```yaml\n- {action: clik}\n```":                         "clik",
		"```yaml\nprovider: []\n```":                             "provider",
		"```json\n{\"steps\": [{\"action\": \"clik\"}]}\n```":    "clik",
		"```json\n{\"a\": 1,}\n```":                              "invalid character",
		"```text reply\nAction: CLIK(1, 2)\n```":                 "CLIK",
	} {
		if err := reader.check(parseManualPage("", []byte(source)).examples[0]); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", source, err, want)
		}
	}
	p := parseManualPage("docs/new.md", []byte(`[a](none.md) [b](results.md#none) ![c](../../README.md) <img src="none.gif">`))
	for i := range 4 {
		if p.checkLink(t, p.links[i]) == nil {
			t.Errorf("the link %s passes", p.links[i])
		}
	}
	for _, span := range []string{"oko run --hael", "oko rn", "make dsit"} {
		if checkMention(strings.Fields(span)) == nil {
			t.Errorf("`%s` passes", span)
		}
	}
}
