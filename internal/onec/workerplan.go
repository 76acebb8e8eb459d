package onec

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"oko/internal/lang"
	"oko/testclient/bridge"
)

// Plan fills in the file's placeholders for a run.
func (w *Worker) Plan(run Run, lookup LookupEnv) (Plan, error) {
	plan, err := w.plan(run, lookup)
	if err != nil {
		return Plan{}, lang.Errorf("%s: %w", w.path, err)
	}
	return plan, nil
}

func (w *Worker) plan(run Run, lookup LookupEnv) (Plan, error) {
	f := w.file
	plan := newPlan(run)
	plan.Port = cmp.Or(w.port, run.Port)
	if err := plan.checkJob(); err != nil {
		return Plan{}, err
	}
	values, err := w.values(run, plan, lookup)
	if err != nil {
		return Plan{}, err
	}
	plan.StartupTimeout = max(f.StartupTimeout, f.StartupDelay).duration()
	plan.ManagerStartupTimeout = cmp.Or(f.ManagerStartupTimeout, f.StartupTimeout).duration()
	plan.Timeout, plan.ResultWait, plan.PollInterval = f.Timeout.duration(), f.ResultWait.duration(), f.PollInterval.duration()
	plan.KeepJob, plan.CaptureOnFinish, plan.secretFlags = f.KeepJob, f.CaptureOnFinish, f.SecretFlags
	plan.Dir = values.fill(f.WorkingDirectory)

	client, clientErr := w.command("clientCommand", f.ClientCommand, values)
	manager, managerErr := w.command("managerCommand", f.ManagerCommand, values)
	var bridgeErr error
	plan.Jobs, plan.Target, bridgeErr = w.endpoints(values)
	if err := errors.Join(clientErr, managerErr, bridgeErr); err != nil {
		return Plan{}, err
	}
	if run.ClientUser != "" && values.fill(f.TargetURL) == "" && client.place() != manager.place() {
		return Plan{}, lang.Errorf(`the client and the manager use different bases: set "targetBridgeBaseUrl", so that the client's temporary user is created in its own`)
	}
	plan.Client = client.finished(run.ClientUser, run.ClientPassword, plan.ClientLog)
	plan.Manager = manager.finished(run.ManagerUser, run.ManagerPassword, plan.ManagerLog)

	var hidden secrets
	hidden.add(run.ClientUser, run.ClientPassword, run.ManagerUser, run.ManagerPassword)
	hidden.addOptions(slices.Concat(client.options, manager.options))
	hidden.addEndpoint(plan.Jobs)
	hidden.addEndpoint(plan.Target)
	for name, value := range values {
		if secretName.MatchString(name + " " + f.Placeholders[name]) {
			hidden.add(value)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.Environment)) {
		value := values.fill(f.Environment[name])
		plan.Env = append(plan.Env, name+"="+value)
		if secretName.MatchString(name) {
			hidden.add(value)
		}
	}
	plan.Secrets = hidden.list()
	return plan, nil
}

// placeholderValues maps the names of placeholders to what they stand for.
type placeholderValues map[string]string

func (w *Worker) values(run Run, plan Plan, lookup LookupEnv) (placeholderValues, error) {
	values := placeholderValues{
		"runId": run.JobID, "jobId": run.JobID, "scenario": run.Scenario, "artifactDir": run.ArtifactDir,
		"testPort": strconv.Itoa(plan.Port), "clientLog": plan.ClientLog, "managerLog": plan.ManagerLog,
	}
	temporary := map[string]string{
		"CODEX_1C_CLIENT_USERNAME": run.ClientUser, "CODEX_1C_CLIENT_PASSWORD": run.ClientPassword,
		"CODEX_1C_MANAGER_USERNAME": run.ManagerUser, "CODEX_1C_MANAGER_PASSWORD": run.ManagerPassword,
	}
	var unset []string
	for name, variable := range w.file.Placeholders {
		if !w.used[name] {
			continue
		}
		// A variable that is set wins, as the bridge may log in with it before any temporary user exists.
		// The command lines get the temporary users either way.
		value, set := lookup(variable)
		if !set {
			value = temporary[variable]
		}
		if !set && value == "" {
			unset = append(unset, variable)
		}
		values[name] = value
	}
	if len(unset) > 0 {
		slices.Sort(unset)
		return nil, lang.Errorf("these environment variables are not set: %s", strings.Join(slices.Compact(unset), ", "))
	}
	return values, nil
}

// fill makes one pass, so braces in a value are never taken for a placeholder.
func (v placeholderValues) fill(template string) string {
	return placeholder.ReplaceAllStringFunc(template, func(written string) string { return v[written[1:len(written)-1]] })
}

func (v placeholderValues) fillMap(templates map[string]string) map[string]string {
	filled := maps.Clone(templates)
	for name, template := range filled {
		filled[name] = v.fill(template)
	}
	return filled
}

func (w *Worker) endpoints(values placeholderValues) (jobs, target *bridge.Endpoint, err error) {
	f := w.file
	jobs = &bridge.Endpoint{
		URL:      values.fill(f.BridgeURL),
		User:     values.fill(f.BridgeUser),
		Password: values.fill(f.BridgePassword),
		Headers:  values.fillMap(f.BridgeHeaders),
		Timeout:  f.BridgeTimeout.duration(),
	}
	target = &bridge.Endpoint{
		URL:      cmp.Or(values.fill(f.TargetURL), jobs.URL),
		User:     values.fill(*cmp.Or(f.TargetUser, &f.BridgeUser)),
		Password: values.fill(*cmp.Or(f.TargetPassword, &f.BridgePassword)),
		Headers:  values.fillMap(*cmp.Or(f.TargetHeaders, &f.BridgeHeaders)),
		Timeout:  cmp.Or(f.TargetTimeout, f.BridgeTimeout).duration(),
	}
	switch {
	case !isWebAddress(jobs.URL):
		err = lang.Errorf(`"bridgeBaseUrl", once filled in, is not an http:// or https:// address`)
	case !isWebAddress(target.URL):
		err = lang.Errorf(`"targetBridgeBaseUrl", once filled in, is not an http:// or https:// address`)
	}
	return jobs, target, err
}

type command struct {
	program string
	options options
}

func (w *Worker) command(key string, templates []string, values placeholderValues) (command, error) {
	var args []string
	for _, template := range templates {
		// Quotes are taken off the template, so that those in a password stay.
		template = unquoteArgument(template)
		arg := values.fill(template)
		args = append(args, arg)
		// /P{password} with an empty password must not take the next argument for its value.
		if _, wantsValue := parseOption(arg, w.file.SecretFlags); wantsValue && strings.HasPrefix(template, arg+"{") {
			args = append(args, "")
		}
	}
	if args[0] == "" {
		return command{}, lang.Errorf("the program of %q is empty once filled in", key)
	}
	list := parseOptions(args[1:], w.file.SecretFlags)
	for _, o := range list {
		if o.is(connectionSwitches...) && o.empty() {
			return command{}, lang.Errorf("%s in %q has no value once filled in", o.name, key)
		}
	}
	if w.file.SuppressStartupUI {
		list = list.quiet()
	}
	return command{args[0], list}, nil
}

// place identifies the base that a command opens.
func (c command) place() string {
	if at := c.options.index(connectionSwitches...); at >= 0 {
		return strings.ToLower(c.options[at].value)
	}
	return ""
}

// finished also points /Out at the private log, since the platform writes there unmasked.
func (c command) finished(user, password, log string) []string {
	list := slices.Clone(c.options.withLogin(user, password))
	if at := list.index("/Out"); at >= 0 {
		list[at] = separate("/Out", log)
	}
	return append([]string{c.program}, list.normalised().arguments()...)
}
