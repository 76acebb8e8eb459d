package onec

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// record is a temporary user's file in the ledger, held locked. The system drops the lock when its process
// dies, which is how a sweep tells an abandoned user from one in use.
type record struct {
	name string
	file *os.File
}

// recordPrefix starts the file names of one base's records.
func (u Users) recordPrefix() string {
	key := u.BridgeURL
	if address, err := url.Parse(key); err == nil {
		key = strings.ToLower(address.Host) + strings.TrimRight(address.Path, "/")
	}
	sum := sha256.Sum256([]byte(key))
	return fmt.Sprintf("%x-", sum[:8])
}

func (u Users) recordPath(name string) string {
	return filepath.Join(u.LedgerDir, u.recordPrefix()+name)
}

func (u Users) record(name string) (*record, error) {
	if err := os.MkdirAll(u.LedgerDir, 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(u.recordPath(name), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	entry := &record{name, file}
	// A sweep leaves an empty file alone, so locking before writing gives it no moment to take this one.
	if err = tryLock(file); err == nil {
		_, err = file.WriteString(name + "\n")
	}
	if err = errors.Join(err, file.Sync()); err != nil {
		entry.erase()
		return nil, err
	}
	return entry, nil
}

func (u Users) recordedNames() ([]string, error) {
	files, err := os.ReadDir(u.LedgerDir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var names []string
	for _, file := range files {
		name, ours := strings.CutPrefix(file.Name(), u.recordPrefix())
		if !ours || !temporaryName.MatchString(name) {
			continue
		}
		// Stat, because on Windows a folder's listing lags behind a file that is open.
		if info, err := os.Stat(u.recordPath(name)); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
			names = append(names, name)
		}
	}
	return names, err
}

// claim takes over a record. It returns nil if the record is gone or a living process holds it.
func (u Users) claim(name string) (*record, error) {
	file, err := os.OpenFile(u.recordPath(name), os.O_RDWR, 0)
	if err == nil {
		if err = tryLock(file); err == nil {
			return &record{name, file}, nil
		}
		_ = file.Close()
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, errLocked) {
		return nil, nil
	}
	return nil, err
}

// release leaves the record to a later sweep.
func (r *record) release() { _ = r.file.Close() }

// erase may fail unnoticed: a later sweep then finds the user absent, and erases the record again.
func (r *record) erase() {
	r.release()
	_ = os.Remove(r.file.Name())
}
