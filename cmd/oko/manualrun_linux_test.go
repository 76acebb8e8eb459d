package main

import (
	"bufio"
	"bytes"
	"context"
	"image/jpeg"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/spf13/cobra"

	"oko/scenarios"
)

// okoCall is a command line of the manual that needs nothing but this computer.
type okoCall struct {
	args []string
	slow bool
	exit int
}

// exitInComment is how a line says that it does not end with 0.
var exitInComment = regexp.MustCompile(`#.*(?:exit|код) (\d+)`)

func runnableCall(cmd *cobra.Command, args []string, line string) (call okoCall, ok bool) {
	needsModel := []string{"heal", "goal", "ask", "rules"}
	needsTheReaders := []string{"base", "worker-config", "app", "mcp"}
	if cmd.Name() == "do" || cmd.Name() == "plan" || slices.ContainsFunc(slices.Concat(needsModel, needsTheReaders), cmd.Flags().Changed) {
		return call, false
	}
	call = okoCall{args: args, slow: slices.Contains([]string{"demo", "doctor", "explore", "look", "report", "review", "run"}, cmd.Name())}
	if promised := exitInComment.FindStringSubmatch(line); promised != nil {
		call.exit, _ = strconv.Atoi(promised[1])
	}
	return call, true
}

// run runs the gathered commands in order, among the files that the page shows or takes for granted.
func (r *exampleReader) run(p *manualPage) {
	for _, e := range p.examples {
		if e.file != "" {
			r.write(e.file, e.text)
		}
	}
	granted, err := txtar.ParseFile("testdata/manual.txtar")
	if err != nil {
		r.Fatal(err)
	}
	for _, file := range granted.Files {
		r.write(file.Name, string(file.Data))
	}
	r.write("tests/receipts/receipt.yaml", string(scenarios.Receipt()))

	for _, call := range r.toRun {
		r.Run(call.args[0], func(t *testing.T) {
			if call.slow {
				long(t)
			}
			h := &home{T: t, dir: r.dir, env: r.env}
			switch call.args[0] {
			case "serve":
				h.serveOnce(call.args)
				return
			case "look", "review":
				h.grantPictures()
			case "report":
				h.grantShards()
			}
			h.call(call.exit, call.args...)
		})
	}
}

func (h *home) exampleCommand(args []string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(h.Context(), 20*time.Minute)
	h.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Dir, cmd.Env = h.dir, h.env
	return cmd
}

func (h *home) call(exit int, args ...string) {
	h.Helper()
	cmd := h.exampleCommand(args)
	if output, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != exit {
		h.Fatalf("oko %s: %v, want exit code %d:\n%s", strings.Join(args, " "), err, exit, output)
	}
}

// serveOnce takes a free port in place of the default one, and stops the server once it has said where it is.
func (h *home) serveOnce(args []string) {
	cmd := h.exampleCommand(append(args, "--addr", "127.0.0.1:0"))
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	output, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		h.Fatal(err)
	}
	first, _ := bufio.NewReader(output).ReadString('\n')
	_ = cmd.Process.Signal(os.Interrupt)
	if err := cmd.Wait(); err != nil || !strings.Contains(first, "http://127.0.0.1:") {
		h.Fatalf("oko %s: %v:\n%s%s", strings.Join(args, " "), err, first, &complaints)
	}
}

// grantPictures makes two runs of the demo, and screenshots of the receipt's form.
func (h *home) grantPictures() {
	if h.read("form.png") != "" {
		return
	}
	h.call(0, "demo", "--out", "oko-runs/monday")
	h.call(0, "demo", "--out", "oko-runs/tuesday")
	frames, _ := filepath.Glob(filepath.Join(h.dir, "oko-runs/monday/frames/*.png"))
	form := h.read("oko-runs/monday/frames/" + filepath.Base(frames[len(frames)/2]))
	picture, err := png.Decode(strings.NewReader(form))
	var photo strings.Builder
	if err == nil {
		err = jpeg.Encode(&photo, picture, &jpeg.Options{Quality: 90})
	}
	if err != nil {
		h.Fatal(err)
	}
	h.write("form.png", form)
	h.write("screens/form.png", form)
	h.write("form.jpg", photo.String())
}

func (h *home) grantShards() {
	for _, shard := range []string{"1", "2"} {
		h.call(0, "run", "tests", "--practice", "--shard", shard+"/2", "--out", "shard-"+shard)
	}
}
