package wholefile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestCreateReplacesNothingAndWriteKeepsPermissions(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	must(t, Create(path, []byte("first")))
	must(t, os.Chmod(path, 0o640))
	if err := Create(path, []byte("second")); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a second Create: %v", err)
	}
	if content, _ := os.ReadFile(path); string(content) != "first" {
		t.Errorf("after it the file holds %q", content)
	}
	must(t, Write(path, []byte("third")))
	info, err := os.Stat(path)
	must(t, err)
	content, _ := os.ReadFile(path)
	if all, _ := os.ReadDir(filepath.Dir(path)); string(content) != "third" || info.Mode() != 0o640 || len(all) != 1 {
		t.Errorf("%q with the mode %v, among %v", content, info.Mode(), all)
	}
}

func TestAKilledWriterLeavesNoPart(t *testing.T) {
	content := bytes.Repeat([]byte("x"), 1<<20)
	if dir := os.Getenv("OKO_TEST_WRITE_IN"); dir != "" {
		fmt.Println()
		for i := range 1000 {
			must(t, Write(filepath.Join(dir, "replaced"), content))
			must(t, Create(filepath.Join(dir, fmt.Sprint(i)), content))
		}
	}
	probe, err := os.OpenFile(t.TempDir(), os.O_WRONLY|unix.O_TMPFILE, 0o600)
	if err != nil {
		t.Skipf("this file system has no unnamed files: %v", err)
	}
	must(t, probe.Close())
	for moment := range 20 {
		dir := t.TempDir()
		writer := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		writer.Env = append(os.Environ(), "OKO_TEST_WRITE_IN="+dir)
		output, err := writer.StdoutPipe()
		must(t, errors.Join(err, writer.Start()))
		_, err = bufio.NewReader(output).ReadString('\n')
		time.Sleep(time.Duration(moment) * 500 * time.Microsecond)
		must(t, errors.Join(err, writer.Process.Kill()))
		_ = writer.Wait()
		left, _ := filepath.Glob(dir + "/*")
		for _, path := range left {
			if got, _ := os.ReadFile(path); len(got) != len(content) {
				t.Errorf("%s has %d bytes of %d", path, len(got), len(content))
			}
		}
	}
}
