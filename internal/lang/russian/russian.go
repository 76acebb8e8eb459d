// Package russian is the catalogue of Oko's messages in Russian. Importing it hands the catalogue to package lang.
// Only cmd/oko and tests do, so that a change of wording rebuilds nothing else.
//
// Each file holds the messages of one area. An entry is two lines, each a Go string: the English and the Russian.
package russian

import (
	"embed"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
	"sync"

	"oko/internal/lang"
)

//go:embed *.txt
var files embed.FS

func init() {
	lang.SetCatalogue(sync.OnceValue(func() map[string]string {
		catalogue, _ := read(files) // the tests have read the same files
		return catalogue
	}))
}

// read returns the entries up to the first that is malformed or repeated.
func read(files fs.FS) (map[string]string, error) {
	catalogue := map[string]string{}
	names, _ := fs.Glob(files, "*.txt") // the pattern is well-formed
	for _, name := range names {
		content, err := fs.ReadFile(files, name)
		if err != nil {
			return catalogue, err
		}
		english := ""
		for i, line := range strings.Split(string(content)+"\n", "\n") {
			line = strings.TrimSpace(line)
			switch text, _ := strconv.Unquote(line); {
			case english == "" && (line == "" || line[0] == '#'):
			case text == "":
				return catalogue, fmt.Errorf("%s:%d: a quoted text must stand here", name, i+1)
			case english != "":
				catalogue[english], english = text, ""
			case catalogue[text] != "":
				return catalogue, fmt.Errorf("%s:%d: the message already has an entry", name, i+1)
			default:
				english = text
			}
		}
	}
	return catalogue, nil
}
