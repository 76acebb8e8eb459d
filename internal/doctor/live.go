package doctor

import (
	"cmp"
	"context"
	"errors"
	"image"
	"slices"
	"strings"
	"time"

	"oko/desktop"
	"oko/internal/journal"
	"oko/internal/lang"
	"oko/internal/secret"
	"oko/internal/target"
	"oko/internal/verdict"
	"oko/perception"
	"oko/testclient/bridge"
)

// Trial is a live check of a 1C client. Its Patient needs a Target; no model is asked.
type Trial struct {
	Patient
	// Env is added to the client's environment.
	Env []string
	// Startup and Reaction bound the waits for the client's start and for a result of input. Zero is the default.
	Startup, Reaction time.Duration
	// List is the full name of a long list, such as Справочник.Товары. Empty has the bridge find one.
	List string
	// Bundle is the path of the zip file to write.
	Bundle string
	Vault  *secret.Vault
	// Listener hears what the start and the end of the client are waiting for.
	Listener journal.Listener
}

const startProbe = "start"

// Live starts the client, tries on it what Oko relies on, and writes the bundle. It writes no data to the
// base. An error that is no *verdict.Error means that nothing was started.
func Live(ctx context.Context, t Trial, tell func(Finding)) error {
	if t.List != "" && !listName.MatchString(t.List) {
		return lang.Errorf("--list takes a full name, such as Справочник.Номенклатура, not %q", t.List)
	}
	b, err := newBundle(t.Bundle, t.Vault)
	if err != nil {
		return err
	}
	note := untilDone(ctx, func(f Finding) { tell(b.note(f)) })
	checkDesktop(ctx, t.Desktop, note)
	note(checkReader(ctx, t.Tesseract))
	checkBase(ctx, t.Target, note)

	cause := ""
	if slices.ContainsFunc(b.findings, func(f Finding) bool { return f.Level == Problem }) {
		skipProbes(lang.Text("mend the problems above first"), note)
	} else {
		cause = t.try(ctx, b, note)
	}
	note(advise(b.findings, cause, t.Desktop.Mode, desktop.Current.Check() == nil))
	b.addVersions(ctx, t.Patient)
	if err := b.close(); err != nil {
		return verdict.Errorf(verdict.Broken, "ReportFailure", "the bundle could not be written: %v", err)
	}
	tell(Finding{Note, "bundle", t.Bundle, lang.Text("passwords, user names and addresses are masked, but frames can show data: look at them before you share it")})
	return nil
}

func skipProbes(why string, note func(Finding)) {
	for _, probe := range probes {
		note(Finding{Level: NotTried, Subject: probe.subject, Detail: why})
	}
}

// dismissals are the buttons with which the first manager clears start-up dialogs. The bridge's own list
// also has «Продолжить», which may begin an update.
var dismissals = []string{"Закрыть", "Close", "Пропустить", "Skip", "Позже", "Later", "Отмена", "Cancel", "ОК", "OK"}

// try runs the probes on one start of the client. If that start fails, it returns the error's type.
func (t Trial) try(ctx context.Context, b *bundle, note func(Finding)) (cause string) {
	runID, began := bridge.NewJobID(), time.Now()
	record := journal.Start(journal.Options{RunID: runID, Vault: t.Vault, Listeners: []journal.Listener{t.Listener}})
	record.Doingf(journal.Starting, "the live check")
	reader := perception.NewReader(perception.ReaderOptions{Command: t.Tesseract})
	session, err := target.Start(ctx, t.Target, target.Options{
		RunID: runID, Desktop: t.Desktop, Env: t.Env, Startup: t.Startup, Connect: bridge.Startup{Buttons: dismissals},
		Folder: b.folder, Journal: record, Vault: t.Vault, Reader: reader,
	})
	note(outcome(startProbe, lang.Sprintf("the client was ready in %.1f s", time.Since(began).Seconds()), err))
	if err != nil {
		cause = verdict.Of(err).Type
		b.addFrame(startProbe, session.Screen())
		skipProbes(lang.Text("the client did not start"), note)
	} else {
		record.Doingf(journal.Running, "trying the client")
		p := prober{screen: session.Desktop, reader: reader, list: t.List, reaction: cmp.Or(t.Reaction, 6*time.Second)}
		if session.TestClient != nil && !target.UsesDevkit(t.Target) {
			p.client, p.command = session.TestClient, t.Target.Bridge().Command
		}
		watched, stop := session.Watch(ctx)
		p.run(watched, func(f Finding, frame *image.RGBA) {
			note(f)
			b.addFrame(f.Subject, frame)
		})
		stop()
	}
	if err := errors.Join(session.Close(ctx), reader.Close()); err != nil {
		note(outcome("clean-up", "", err))
	}
	b.addJSON("processes.json", session.Processes)
	b.addJSON("events.json", record.Finish(journal.Cleanup, lang.Text("the live check has ended")).Events)
	return cause
}

// baseCauses are the failures of a start that any desktop would have.
var baseCauses = []string{"StartupDialog", "StartupFailure", "BridgeFailure"}

// advise says which desktop mode to use. Cause is the type of the error that the start ended with, if any.
func advise(findings []Finding, cause string, mode desktop.Mode, hasCurrent bool) Finding {
	levels := map[Level][]string{}
	for _, f := range findings {
		if slices.ContainsFunc(probes, func(p probe) bool { return p.subject == f.Subject }) {
			levels[f.Level] = append(levels[f.Level], f.Title())
		}
	}
	if cause != "" && !slices.Contains(baseCauses, cause) {
		levels[Problem] = []string{titleOf(startProbe)}
	}
	advice := Finding{Level: Note, Subject: "desktop mode"}
	failed := lang.Sprintf("on the %s desktop this fails: %s", mode, strings.Join(levels[Problem], ", "))
	switch {
	case len(levels[Problem]) > 0 && mode == desktop.Hidden && hasCurrent:
		advice.Detail, advice.Fix = failed, lang.Text("run this check with --desktop current, in a logon session that nobody works in, and use that mode if it passes")
	case len(levels[Problem]) > 0 && hasCurrent:
		advice.Detail, advice.Fix = failed, lang.Text("keep the session unlocked and the mouse still, and try again; if it still fails, attach the bundle to a bug report")
	case len(levels[Problem]) > 0:
		advice.Detail, advice.Fix = failed, lang.Text("this system has no other mode: attach the bundle to a bug report")
	case len(levels[OK]) == 0:
		advice.Level, advice.Detail = NotTried, lang.Text("no probe ran, so there is nothing to choose by")
	case len(levels[NotTried]) > 0:
		advice.Detail = lang.Sprintf("use --desktop %s: nothing failed on it, but this was not tried: %s", mode, strings.Join(levels[NotTried], ", "))
	default:
		advice.Level, advice.Detail = OK, lang.Sprintf("use --desktop %s: every probe passed on it", mode)
	}
	return advice
}
