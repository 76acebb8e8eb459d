package target

import (
	"context"
	"errors"
	"os/exec"
	"strings"
	"time"

	"oko/desktop"
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/secret"
	"oko/perception"
	"oko/testclient/bridge"
)

const appStartup = 30 * time.Second

// app is any desktop program.
type app struct {
	words []string
}

// App returns a program as a target. The command is split into words and never given to a shell; its
// ${env:NAME} placeholders are filled at the start.
func App(command string, vault *secret.Vault) (Target, error) {
	words, err := splitWords(command)
	if err != nil {
		return nil, err
	}
	if len(words) == 0 {
		return nil, lang.Errorf("--app names no program")
	}
	return app{words}, vault.Admit(command)
}

func (a app) String() string { return strings.Join(a.words, " ") }

func (a app) Bridge() *bridge.Service { return nil }

func (a app) TimeLimit() time.Duration { return 0 }

func (a app) Check() error { return findProgram(a.words[0]) }

func findProgram(name string) error {
	if _, err := exec.LookPath(name); err != nil {
		return lang.Errorf("cannot start the program %s: %w", name, errors.Unwrap(err))
	}
	return nil
}

func (a app) start(ctx context.Context, s *Session) (err error) {
	s.o.Journal.Doingf(journal.Startup, "starting %s on %s", a.words[0], s.place())
	var args, shown []string
	for _, word := range a.words {
		filled, err := s.o.Vault.Fill(word)
		if err != nil {
			return err
		}
		args, shown = append(args, filled), append(shown, s.o.Vault.Mask(word))
	}
	if s.Desktop, err = s.startDesktop(ctx, s.o.Desktop); err != nil {
		return err
	}
	if err := s.launch(ctx, desktop.Command{Args: args}, shown); err != nil {
		return err
	}
	s.onClose(func(context.Context) (err error) {
		stopErr := s.process.Stop()
		s.Processes.ClientLog, err = s.keepLog("client", s.process.Output())
		return errors.Join(stopErr, err)
	})
	return s.awaitStart(ctx, appStartup, func(ctx context.Context) error {
		// Any frame but a blank one will do, and the deadline is the context's. The executor settles the screen itself.
		_, _, err := perception.Settle(ctx, s.Desktop, perception.Settling{Timeout: time.Nanosecond, BlankTimeout: 24 * time.Hour})
		return err
	})
}
