package jobs

import (
	"encoding/base64"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"oko/internal/meaning"
	"oko/internal/picture"
)

func inlineRun(text string) Request { return Request{Kind: Run, Cases: []Case{{Scenario: text}}} }

func command(request string) string { return "{oko: 1, steps: [{request: " + request + "}]}" }

func TestRefusals(t *testing.T) {
	r := newRig(t, nil)
	his := filepath.Join(r.boris.Folder, "his.yaml")
	r.write(his, query("his"))
	r.write(filepath.Join(r.anna.Folder, "code.yaml"), command("{command: ExecuteBSL, code: x}"))
	r.write(filepath.Join(r.anna.Folder, "data.json"), "{}")
	one := func(kind Kind, c Case) Request { return Request{Kind: kind, Cases: []Case{c}} }
	with := func(change func(*Request)) Request {
		request := runOf("a")
		change(&request)
		return request
	}
	const wait = "steps: [{action: wait}]"
	for _, c := range []struct {
		request Request
		want    string
	}{
		{Request{Kind: Driven, Cases: []Case{{}}}, "not a kind of job"},
		{Request{Kind: Run}, "from 1 to 200 cases"},
		{runOf("a", "a"), "same id"},
		{with(func(r *Request) { r.Target = "mousepad" }), "not among this caller's targets"},
		{with(func(r *Request) { r.Allow = "writes" }), "allowed reads, not writes"},
		{with(func(r *Request) { r.Attended = true }), "not marked attended"},
		{with(func(r *Request) { r.Heal = true }), "no model is configured"},
		{with(func(r *Request) { r.Cases[0].Expect = []string{"x"} }), "expect does not go with the kind run"},
		{one(Do, Case{Task: "x"}), "no model is configured"},
		{one(Do, Case{Task: "type ${env:OTHER}"}), "not among the secrets"},
		{inlineRun(query("${env:OTHER}")), "not among the secrets"},
		{inlineRun(`{"oko": 1, "steps": [{"action": "typeText", "value": "\u0024{env:OTHER}"}]}`), "not among the secrets"},
		{inlineRun("{oko: 1, steps: [{action: clik}]}"), `did you mean "click"`},

		{one(Run, Case{Path: "../boris/his.yaml"}), "outside this caller's folder"},
		{one(Run, Case{Path: his}), "outside this caller's folder"},
		{inlineRun("{oko: 1, arrange: '" + his + "', ui: {" + wait + "}}"), "must be written out"},
		{inlineRun("{oko: 1, scenarios: [{ui: {" + wait + "}, after: '" + his + "'}]}"), "must be written out"},
		{inlineRun("{oko: 1, steps: [{action: assertScreenshot, baseline: runs/a.png}]}"), "only a file can name one"},
		{inlineRun("{oko: 1, name: &a his.yaml, ui: *a}"), "must be written out"},

		{inlineRun(command("{command: CreateDocument}")), "needs the allowance writes"},
		{inlineRun("{oko: 1, steps: [{request: {command: Health}}], finally: [{command: DeleteObject}]}"), "needs the allowance deletes"},
		{inlineRun("{oko: 1, ui: {" + wait + "}, cleanup: " + command("{command: PostDocument}") + "}"), "needs the allowance writes"},
		{inlineRun(command("{command: ExecuteBSL}")), "could run code"},
		{inlineRun(command("{command: Health, Command: ExecuteBSL}")), "names its command twice"},
		{one(Run, Case{Path: "code.yaml"}), "needs the allowance deletes"},
		{inlineRun("{steps: [{action: click}]}"), "must begin with `oko: 1`"},
		{inlineRun("{oko: 1, startupDialogButtons: [Да], " + wait + "}"), "past the write guard"},
		{inlineRun("{oko: 1, steps: [{action: executeCommand, command: 'file:///program'}]}"), "e1cib/"},
	} {
		if _, err := r.Submit(r.anna, c.request); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: %v, want %q", c.request, err, c.want)
		}
	}
	if left := r.List(r.anna, "", 1); len(left) > 0 {
		t.Errorf("a refused request left %+v", left)
	}
	for name, want := range map[string]string{
		"../a.yaml": "outside", "a.sh": "must end in", "oko.yaml": "be named oko.yaml", ".tool/a.yml": "cannot be hidden", "data.json": "is not a scenario",
	} {
		if _, err := r.savePath(r.anna, name, true); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("saving %s: %v, want %q", name, err, want)
		}
	}
}

func TestNoAllowanceLetsSentTextRunCode(t *testing.T) {
	r := newRig(t, func(r *rig) { r.anna.Allowed = meaning.Deletes })
	code := command("{command: ExecuteBSL, code: x}")
	if _, err := r.Submit(r.anna, inlineRun(code)); err == nil {
		t.Error("code was taken as text")
	}
	r.write(filepath.Join(r.anna.Folder, "ui", "code.yaml"), code)
	r.write(filepath.Join(r.anna.Folder, "ui", "wrong.yaml"), query("wrong"))
	j := r.await(r.anna, r.submit(r.anna, Request{Kind: Run, Cases: []Case{{Path: "ui/code.yaml"}, {Path: "ui"}}}))
	if r.is(j, "finished completed=true passed=false 1:passed 2:failed"); len(j.Cases[1].Parts) != 2 {
		t.Errorf("the folder's parts: %+v", j.Cases[1].Parts)
	}
}

func TestLinksDoNotLeadOutOfTheFolder(t *testing.T) {
	r := newRig(t, nil)
	r.write(filepath.Join(r.boris.Folder, "his.yaml"), query("his"))
	r.write(filepath.Join(r.anna.Folder, "hers.yaml"), query("hers"))
	for name, to := range map[string]string{"out": r.boris.Folder, "linked.yaml": filepath.Join(r.boris.Folder, "his.yaml"), "dangling.yaml": filepath.Join(r.boris.Folder, "new.yaml")} {
		if err := os.Symlink(to, filepath.Join(r.anna.Folder, name)); err != nil {
			t.Skipf("links cannot be made here: %v", err)
		}
	}
	for _, name := range []string{"out/his.yaml", "out/new/a.yaml", "dangling.yaml"} {
		if path, err := r.anna.Path(name); err == nil {
			t.Errorf("%s leads to %s", name, path)
		}
	}
	if names := r.anna.Scenarios(); len(names) != 1 || names[0] != "hers.yaml" {
		t.Errorf("her scenarios: %q", names)
	}
	r.anna.Folder = filepath.Dir(r.anna.Folder)
	if path, err := r.path(r.anna, "runs/jobs/boris"); err == nil {
		t.Errorf("a folder that holds the queue opens %s", path)
	}
}

func TestASecretIsSentAndNeverStored(t *testing.T) {
	r := newRig(t, nil)
	close(r.release)
	r.await(r.anna, r.submit(r.anna, inlineRun(query("hold ${env:HERS}"))))
	if sent := <-r.held; sent != "hold value-of-HERS" {
		t.Errorf("sent %q", sent)
	}
	r.Close()
	_ = filepath.WalkDir(r.dir, func(path string, _ fs.DirEntry, _ error) error {
		if text, _ := os.ReadFile(path); strings.Contains(string(text), "value-of") {
			t.Errorf("%s holds the secret", path)
		}
		return nil
	})
	if _, err := r.open().Submit(r.boris, inlineRun(query("${env:HERS}"))); err == nil {
		t.Error("one caller's secret is open to another")
	}
}

func TestReviewOfSentPictures(t *testing.T) {
	r := newRig(t, nil)
	blank, err := picture.PNG(image.NewGray(image.Rect(0, 0, 300, 200)))
	if err != nil {
		t.Fatal(err)
	}
	data := base64.StdEncoding.EncodeToString(blank)
	review := func(c Case) Request { return Request{Kind: Review, Cases: []Case{c}} }
	j := r.await(r.anna, r.submit(r.anna, review(Case{Images: []Image{{"../../a.png", data}, {"../../a.png", data}}})))
	r.is(j, "finished completed=true passed=false 1:failed")
	if text := j.Cases[0].Text; !strings.Contains(text, "-a.png: error") || !strings.Contains(text, "-a_2.png: error") {
		t.Errorf("the digest: %s", text)
	}
	r.boris.Folder = filepath.Dir(r.boris.Folder)
	for want, c := range map[string]Case{
		"not PNG":            {Images: []Image{{Data: "bm8="}}},
		"no such job":        {OfJob: j.ID},
		"server's own files": {Path: "."},
		"no model":           {Images: []Image{{Data: data}}, Task: "Is it blank?"},
	} {
		if _, err := r.Submit(r.boris, review(c)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %q", err, want)
		}
	}
}

func TestLeaveToWriteSetsNoDeletionMark(t *testing.T) {
	r := newRig(t, func(r *rig) { r.anna.Allowed = meaning.Writes })
	for _, fields := range []string{"fields: {ПометкаУдаления: true}", "Fields: {ПометкаУдаления: true}", "FIELDS: {deletionMark: true}", "fields: '${run.id}'"} {
		if _, err := r.Submit(r.anna, inlineRun(command("{command: WriteObject, "+fields+"}"))); err == nil || !strings.Contains(err.Error(), "needs the allowance deletes") {
			t.Errorf("%s: %v", fields, err)
		}
	}
	r.submit(r.anna, inlineRun(command("{command: WriteObject, Fields: {Код: '${run.id}'}}")))
}
