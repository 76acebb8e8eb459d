package triage

import "oko/internal/lang"

// finding is one kind of failure, with what a tester should do about it.
type finding struct {
	class Class
	owner Owner
	// advice is a pointer, so that findings can be compared.
	advice *lang.Message
}

var (
	wrongResult = finding{ApplicationBug, Report,
		new(lang.Deferf("Report it to the developers. If the requirement has changed, change the check yourself."))}
	errorShown = finding{ApplicationBug, Report,
		new(lang.Deferf("Report the message to the developers, with the picture."))}
	deadCommand = finding{ApplicationBug, Report,
		new(lang.Deferf("Report the command that does nothing. If it is only slow, raise waits.reaction in oko.yaml."))}
	stepRefused = finding{ApplicationBug, Report,
		new(lang.Deferf("The application did not take the input. Try the step yourself, and report it if it fails too."))}
	targetLost = finding{TargetChanged, Heal,
		new(lang.Deferf("If the element was renamed or moved, run with --heal. If it should still be there, report it."))}
	checkLost = finding{TargetChanged, Replan,
		new(lang.Deferf("The checked field is gone. Only a person can say which field to check now: edit the step, or report the loss."))}
	newDialog = finding{TargetChanged, Replan,
		new(lang.Deferf("A dialog that the scenario does not know is in the way. If it belongs there, add a step that answers it."))}
	noForm = finding{TargetChanged, Replan,
		new(lang.Deferf("The form is not there. If the way to it has changed, record the scenario again from this step."))}
	unfinished = finding{TargetChanged, Replan,
		new(lang.Deferf("The model found no way through. Look at its last steps, then make the task more exact or split it."))}
	notAchieved = finding{Undecided, Replan,
		new(lang.Deferf("Look at the model's steps. If they are right, report the result to the developers; if not, make the task more exact."))}
	unproved = finding{TestData, Replan,
		new(lang.Deferf("Say what proves the task, with --expect or --check."))}
	unprovedReference = finding{Environment, Report,
		new(lang.Deferf("The clientmcp back end reads a field's text, not its value. Run again with --testclient bridge to see whether the reference is lost."))}
	unanswered = finding{TestData, Replan,
		new(lang.Deferf("Put the answer to the model's question in the task."))}
	noData = finding{TestData, Report,
		new(lang.Deferf("The base has no such item or row, or has several. Restore the data, or create them in an arrange stage."))}
	noFixtures = finding{TestData, Report,
		new(lang.Deferf("The scenario's data could not be prepared. Compare its server commands with the configuration."))}
	late = finding{Timing, Report,
		new(lang.Deferf("It came just after the step gave up. Give the step a longer timeout, or raise waits.reaction in oko.yaml."))}
	outOfTime = finding{Timing, Report,
		new(lang.Deferf("Look at the last screen. If the application is only slow, raise --timeout."))}
	clientDied = finding{Environment, Report,
		new(lang.Deferf("Read the client's log. If it happens at the same step again, report it to the developers."))}
	noModel = finding{Environment, Report,
		new(lang.Deferf("Check the model's address, key and limits with oko doctor."))}
	cannotRun = finding{Environment, Report,
		new(lang.Deferf("This step cannot run on this target. Change the step or the target."))}
	brokenMachine = finding{Environment, Report,
		new(lang.Deferf("This says nothing about the application. Run oko doctor, mend what it finds, and run again."))}
)

// byType holds the reasons that their status alone would put in the wrong class.
var byType = map[string]finding{
	"UnexpectedError":    errorShown,
	"ApplicationCrash":   clientDied,
	"ApplicationHang":    clientDied,
	"ApplicationExit":    clientDied,
	"Timeout":            outOfTime,
	"ModelFailure":       noModel,
	"TaskFailed":         notAchieved,
	"CheckFailed":        notAchieved,
	"StepLimit":          unfinished,
	"TokenLimit":         unfinished,
	"Stuck":              unfinished,
	"Unverified":         unproved,
	"UnprovedReference":  unprovedReference,
	"UnsupportedStep":    cannotRun,
	"Unanswered":         unanswered,
	"ReferenceNotChosen": noData,
}
