package report

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"oko/internal/allure"
)

// Allure exits with 0 after skipping what it cannot read, so the test looks at what it has built.
func TestAllureBuildsAReport(t *testing.T) {
	if _, err := exec.LookPath("allure"); err != nil {
		t.Skip("allure is not on PATH; the npm package allure-commandline has it")
	}
	out := t.TempDir()
	generate := exec.CommandContext(t.Context(), "allure", "generate", variedSuite(t).Path(allure.Dir), "-o", out, "--clean")
	generate.Env = append(os.Environ(), "ALLURE_NO_ANALYTICS=1")
	if output, err := generate.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	built := &Folder{Dir: out}
	type statistic struct{ Passed, Failed, Broken, Skipped, Unknown int }
	var summary struct{ Statistic statistic }
	if _ = json.Unmarshal([]byte(read(built, "widgets/summary.json")), &summary); summary.Statistic != (statistic{3, 1, 2, 1, 0}) {
		t.Errorf("Allure counts %+v", summary.Statistic)
	}
	requireWords(t, read(built, "widgets/categories.json"), "Ошибка (приложения)")

	var cases strings.Builder
	for _, file := range must(filepath.Glob(built.Path("data/test-cases/*.json"))) {
		cases.WriteString(strings.Join(strings.Fields(string(must(os.ReadFile(file)))), ""))
	}
	requireWords(t, cases.String(), `"flaky":true`, `"retriesCount":1`, `"value":"healed"`, `"type":"image/png"`, `"name":"Therepair"`, "readfrompixels:«plain»")
	if strings.Contains(cases.String(), `"size":0`) {
		t.Error("an attachment is missing")
	}
}
