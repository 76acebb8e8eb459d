package heal

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/diff"

	"oko/internal/lang"
	"oko/internal/wholefile"
	"oko/scenarios"
)

// ErrChanged means that a file is no longer what a repair was proved on.
var ErrChanged = lang.Errorf("the file has changed since it was healed")

// files keeps parallel workers from editing one file at once.
var files sync.Mutex

func digestOf(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// describe states a proved repair as an edit of its file, and makes that edit if it was asked for.
func (h *healer) describe() error {
	files.Lock()
	defer files.Unlock()
	r := &h.result
	path, place, err := h.File.StepsSource(h.Item)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	now, err := scenarios.Load(h.File.Path)
	if err != nil || !reflect.DeepEqual(now.Scenario(h.Item), h.scenario) {
		return stop("%s has changed during the run", path)
	}
	edited, err := scenarios.Edit(path, content, place, h.changes())
	if err != nil {
		return err
	}
	name := filepath.Base(path)
	_, hunks, _ := strings.Cut(string(diff.Diff(name, []byte(edited.Before), name, []byte(edited.After))), "\n")
	r.Healed, r.File, r.Digest, r.Place, r.Changes = true, path, digestOf(content), place, h.changes()
	r.Diff = h.Vault.Mask(strings.ReplaceAll(hunks, "\r\n", "\n"))
	if r.Caution = h.caution(); !h.Write {
		return nil
	}
	if err := r.apply(); err != nil {
		r.Why = h.Vault.Mask(h.Lang.Sprintf("the file was not written: %v", err))
	}
	return nil
}

// Apply writes a proved repair to its file, atomically, and sets Written. It fails with ErrChanged, and writes
// nothing, if the file is not byte for byte the one that was healed.
func (r *Result) Apply() error {
	files.Lock()
	defer files.Unlock()
	return r.apply()
}

func (r *Result) apply() error {
	if !r.Healed || len(r.Changes) == 0 {
		return lang.Errorf("there is no proved repair to apply")
	}
	content, err := os.ReadFile(r.File)
	if err != nil {
		return err
	}
	if digestOf(content) != r.Digest {
		return fmt.Errorf("%s: %w", r.File, ErrChanged)
	}
	// Replacing a file needs no leave to write it.
	if info, err := os.Stat(r.File); err == nil && info.Mode().Perm()&0o200 == 0 {
		return lang.Errorf("%s is read-only", r.File)
	}
	edited, err := scenarios.Edit(r.File, content, r.Place, r.Changes)
	if err == nil {
		err = wholefile.Write(r.File, edited.Content)
	}
	r.Written = err == nil
	return err
}
