package onec

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"oko/testclient/bridge"
)

// fakeBase knows the two scripts only as written, so a name spliced into one would be refused.
type fakeBase struct {
	users map[string]string
	calls int
	// before may answer in the base's place, and after may lose its answer.
	before func(ctx context.Context) (json.RawMessage, error)
	after  error
}

func (b *fakeBase) Command(ctx context.Context, raw json.RawMessage) (json.RawMessage, error) {
	b.calls++
	var request struct {
		Command, Code string
		Params        []string
	}
	if err := errors.Join(ctx.Err(), json.Unmarshal(raw, &request)); err != nil {
		return nil, err
	}
	if b.before != nil {
		if answer, err := b.before(ctx); answer != nil || err != nil {
			return answer, err
		}
	}
	switch request.Command + request.Code {
	case "ExecuteBSL" + createUserScript:
		b.users[request.Params[0]] = request.Params[1]
		return json.RawMessage(`{"ok": true, "result": "created"}`), b.after
	case "ExecuteBSL" + removeUserScript:
		delete(b.users, request.Params[0])
		return json.RawMessage(`{"ok": true, "result": "absent"}`), nil
	}
	return nil, &bridge.CommandError{Message: "unknown script"}
}

func newUsers(dir string) (Users, *fakeBase) {
	base := &fakeBase{users: map[string]string{}}
	return Users{Bridge: base, BridgeURL: "http://web.example.invalid/shop", LedgerDir: filepath.Join(dir, "ledger")}, base
}

func create(t *testing.T, users Users) *TemporaryUser {
	t.Helper()
	run := Run{}.WithTemporaryUsers()
	user, err := users.Create(t.Context(), run.ClientUser, run.ClientPassword)
	if err != nil {
		t.Fatal(err)
	}
	return user
}

func wantSwept(t *testing.T, users Users, want int) {
	t.Helper()
	if got, err := users.Sweep(t.Context()); got != want || err != nil {
		t.Errorf("swept %d, %v; want %d", got, err, want)
	}
}

func TestUserIsRecordedFirstAndRemovedAfterCancellation(t *testing.T) {
	users, base := newUsers(t.TempDir())
	wantSwept(t, users, 0)
	base.before = func(context.Context) (json.RawMessage, error) {
		names, err := users.recordedNames()
		wantEqual(t, len(names), 1)
		return nil, err
	}
	user := create(t, users)
	if info, err := user.record.file.Stat(); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the record is %v, %v", info, err)
	}
	wantSwept(t, users, 0)
	wantEqual(t, len(base.users), 1)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := errors.Join(user.Remove(ctx), user.Remove(ctx)); err != nil {
		t.Fatal(err)
	}
	left, _ := os.ReadDir(users.LedgerDir)
	wantEqual(t, []int{len(base.users), len(left), base.calls}, []int{0, 0, 2})
}

func TestFailedRemovalIsAnErrorAndIsSweptLater(t *testing.T) {
	//nolint:unparam // the table fixes the signature
	for name, fault := range map[string]func(context.Context) (json.RawMessage, error){
		"refused":     func(context.Context) (json.RawMessage, error) { return nil, errors.New("503") },
		"unconfirmed": func(context.Context) (json.RawMessage, error) { return json.RawMessage(`{"ok": true}`), nil },
		"silent":      func(ctx context.Context) (json.RawMessage, error) { <-ctx.Done(); return nil, ctx.Err() },
	} {
		synctest.Test(t, func(t *testing.T) {
			users, base := newUsers(t.TempDir())
			user := create(t, users)
			base.before = fault
			start := time.Now()
			wantError(t, user.Remove(t.Context()), "still in the base")
			if time.Since(start) > removalDeadline || name != "silent" && base.calls != 1+removalTries {
				t.Errorf("%s: %d calls in %v", name, base.calls, time.Since(start))
			}
			base.before = nil
			wantSwept(t, users, 1)
			wantEqual(t, len(base.users), 0)
		})
	}
}

func TestFailedCreation(t *testing.T) {
	users, base := newUsers(t.TempDir())
	run := Run{}.WithTemporaryUsers()
	_, err := users.Create(t.Context(), "Администратор", "x")
	wantError(t, err, "WithTemporaryUsers")

	base.after = errors.New("the answer was lost")
	_, err = users.Create(t.Context(), run.ClientUser, run.ClientPassword)
	wantError(t, err, "lost")
	wantEqual(t, len(base.users), 0)
	wantSwept(t, users, 1)

	base.before = func(context.Context) (json.RawMessage, error) { return nil, &bridge.CommandError{Status: 500} }
	_, err = users.Create(t.Context(), run.ManagerUser, run.ManagerPassword)
	wantError(t, err, "create a temporary user")
	wantSwept(t, users, 0)
}

func TestSweepSparesOtherNames(t *testing.T) {
	users, base := newUsers(t.TempDir())
	write(t, users.recordPath("Администратор"), "Администратор\n")
	wantSwept(t, users, 0)
	wantEqual(t, base.calls, 0)
}

func TestSweepWaitsForTheOwnerToDie(t *testing.T) {
	const dirVariable = "OKO_TEST_LEDGER"
	if dir := os.Getenv(dirVariable); dir != "" {
		users, _ := newUsers(dir)
		user := create(t, users)
		fmt.Println(user.record.name)
		_, _ = io.Copy(io.Discard, os.Stdin)
		runtime.KeepAlive(user)
		return
	}
	dir := t.TempDir()
	owner := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	owner.Env = append(os.Environ(), dirVariable+"="+dir)
	_, inErr := owner.StdinPipe()
	out, outErr := owner.StdoutPipe()
	if err := errors.Join(inErr, outErr, owner.Start()); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(out)
	lines.Scan()
	users, base := newUsers(dir)
	base.users[lines.Text()] = "password"
	wantSwept(t, users, 0)

	if err := owner.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = owner.Wait()
	record, _ := os.ReadFile(users.recordPath(lines.Text()))
	wantEqual(t, string(record), lines.Text()+"\n")
	other := users
	other.BridgeURL += "2"
	wantSwept(t, other, 0)
	users.BridgeURL += "/"
	wantSwept(t, users, 1)
	wantSwept(t, users, 0)
	wantEqual(t, len(base.users), 0)
}
