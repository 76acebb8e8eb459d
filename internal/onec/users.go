package onec

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"regexp"
	"time"

	"github.com/cenkalti/backoff/v5"

	"oko/internal/lang"
	"oko/testclient/bridge"
)

// Commander sends one server command to a bridge.
type Commander interface {
	Command(ctx context.Context, request json.RawMessage) (json.RawMessage, error)
}

// The scripts take the name and the password from Параметры. Their variables have a prefix, since they
// share a scope with the bridge's own.
const (
	// The first user of a base turns logins on, which would lock out the bridge before it could remove that user.
	createUserScript = `Если ПользователиИнформационнойБазы.ПолучитьПользователей().Количество() = 0 Тогда
	ВызватьИсключение "This base has no users and needs no login: run without a temporary user";
КонецЕсли;
ОкоПользователь = ПользователиИнформационнойБазы.СоздатьПользователя();
ОкоПользователь.Имя = Параметры[0];
ОкоПользователь.ПолноеИмя = Параметры[0];
ОкоПользователь.Пароль = Параметры[1];
ОкоПользователь.АутентификацияСтандартная = Истина;
ОкоПользователь.ПоказыватьВСпискеВыбора = Ложь;
Для Каждого ОкоРоль Из Метаданные.Роли Цикл
	ОкоПользователь.Роли.Добавить(ОкоРоль);
КонецЦикла;
ОкоПользователь.Записать();
РезультатВыполнения = "created";`

	removeUserScript = `ОкоПользователь = ПользователиИнформационнойБазы.НайтиПоИмени(Параметры[0]);
Если ОкоПользователь <> Неопределено Тогда
	ОкоПользователь.Удалить();
КонецЕсли;
РезультатВыполнения = ?(ПользователиИнформационнойБазы.НайтиПоИмени(Параметры[0]) = Неопределено, "absent", "present");`
)

const (
	removalTries    = 5
	removalPause    = time.Second
	removalDeadline = 45 * time.Second
)

// temporaryName is the only kind of name that Oko creates or removes.
var temporaryName = regexp.MustCompile(`^oko_(client|manager)_[A-Z2-7]{26,}$`)

// WithTemporaryUsers gives the run two new logins. Make the Plan from it, then create the client's user
// through Plan.Target and the manager's through Plan.Jobs.
func (r Run) WithTemporaryUsers() Run {
	// The ending meets a base's rule that a password has every kind of character.
	const ending = "_aZ7"
	r.ClientUser, r.ClientPassword = "oko_client_"+rand.Text(), rand.Text()+ending
	r.ManagerUser, r.ManagerPassword = "oko_manager_"+rand.Text(), rand.Text()+ending
	return r
}

// Users keeps the temporary users of one base.
type Users struct {
	Bridge Commander
	// BridgeURL tells this base's records from another's. Only its hash is stored.
	BridgeURL string
	// LedgerDir must outlive the run: the next one finds there what a killed Oko left behind.
	LedgerDir string
}

// TemporaryUser is a user that exists until Remove is called.
type TemporaryUser struct {
	bridge Commander
	record *record
}

// Create records a user from WithTemporaryUsers in the ledger, and then creates it with every role.
func (u Users) Create(ctx context.Context, name, password string) (*TemporaryUser, error) {
	if !temporaryName.MatchString(name) || password == "" {
		return nil, lang.Errorf("create a temporary user: the login must come from WithTemporaryUsers")
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	entry, err := u.record(name)
	if err != nil {
		return nil, lang.Errorf("record a temporary user: %w", err)
	}
	err = runScript(ctx, u.Bridge, createUserScript, "created", name, password)
	if err == nil {
		return &TemporaryUser{u.Bridge, entry}, nil
	}
	if _, refused := errors.AsType[*bridge.CommandError](err); refused {
		// Writing the user is the script's last act, so one that failed has made none.
		entry.erase()
	} else {
		// The request may yet reach the base, even after this removal, so the record stays for the next sweep.
		cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), removalDeadline)
		defer cancel()
		if runScript(cleanup, u.Bridge, removeUserScript, "absent", name) != nil {
			err = lang.Errorf("%w; if the user was made after all, the next run removes it", err)
		}
		entry.release()
	}
	return nil, lang.Errorf("create a temporary user: %w", err)
}

// Remove deletes the user, with retries and its own deadline, even if ctx is already cancelled. After a
// failure the user stays in the ledger. A second call does nothing.
func (t *TemporaryUser) Remove(ctx context.Context) error {
	if t.record == nil {
		return nil
	}
	entry := t.record
	t.record = nil
	return remove(context.WithoutCancel(ctx), t.bridge, entry)
}

// Sweep removes the users that a dead Oko left in this base, and counts them. With none on record it sends
// nothing, so it suits the start of every run.
func (u Users) Sweep(ctx context.Context) (removed int, err error) {
	names, err := u.recordedNames()
	if err != nil {
		return 0, lang.Errorf("read the ledger of temporary users: %w", err)
	}
	for _, name := range names {
		entry, err := u.claim(name)
		if err != nil {
			return removed, lang.Errorf("read the ledger of temporary users: %w", err)
		}
		if entry == nil {
			continue
		}
		if err := remove(ctx, u.Bridge, entry); err != nil {
			return removed, err
		}
		removed++
	}
	return removed, nil
}

func remove(ctx context.Context, service Commander, entry *record) error {
	ctx, cancel := context.WithTimeout(ctx, removalDeadline)
	defer cancel()
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		return struct{}{}, runScript(ctx, service, removeUserScript, "absent", entry.name)
	}, backoff.WithBackOff(backoff.NewConstantBackOff(removalPause)), backoff.WithMaxTries(removalTries))
	if err != nil {
		entry.release()
		return lang.Errorf("a temporary user with every role is still in the base; the next run tries again, "+
			"or delete the oko_… users in Designer and the record %s: %w", entry.file.Name(), err)
	}
	entry.erase()
	return nil
}

// runScript succeeds only if the script itself answers with want.
func runScript(ctx context.Context, service Commander, code, want string, params ...string) error {
	request, _ := json.Marshal(struct { // Strings always encode.
		Command string   `json:"command"`
		Code    string   `json:"code"`
		Params  []string `json:"params"`
	}{"ExecuteBSL", code, params})
	response, err := service.Command(ctx, request)
	if err != nil {
		return err
	}
	var answer struct {
		Result string `json:"result"`
	}
	if json.Unmarshal(response, &answer) != nil || answer.Result != want {
		return lang.Errorf("the bridge did not confirm that the user is %s", want)
	}
	return nil
}
