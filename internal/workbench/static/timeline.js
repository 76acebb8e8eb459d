// @ts-check
// The thoughts, actions and checks of a job, as they come.
import {h, setText} from "./dom.js";
import {badge, duration, facts, say} from "./words.js";

/** @param {unknown} actual */
function valueOf(actual) {
  const text = typeof actual === "string" ? `«${actual}»` : JSON.stringify(actual);
  return text.length > 200 ? `${text.slice(0, 200)}…` : text;
}

/** @param {Step} step */
function stepButton(step) {
  const author = {model: say("the model's check", "проверка модели"), user: say("your check", "ваша проверка"), oko: say("Oko's check", "проверка Oko")}[step.author];
  return h("button", {type: "button", className: `step ${step.status} ${step.check ? "is-check" : ""}`, tabIndex: -1},
    h("span", "number", String(step.index)),
    h("span", "about",
      h("b", "", step.description),
      step.error && h("span", "evidence", step.error),
      step.check && step.actual != null && h("span", "facts", `${say("Value", "Значение")}: ${valueOf(step.actual)}`),
      step.seen && h("span", "facts", `${say("Read from the screen", "Прочитано с экрана")}: «${step.seen}»`),
      step.note && h("span", "facts", step.note),
      h("span", "facts", facts(step.check && author, step.route === "testclient" && "TestClient", step.durationMs >= 50 && duration(step.durationMs)))),
    (step.check || step.status !== "passed") && badge(step.status));
}

/** @param {(step: Step) => void} onChoice */
export function timeline(onChoice) {
  const list = h("ol", {id: "timeline"}), doing = h("p", {className: "doing", role: "status"}), counts = h("span", "facts");
  const scroller = h("div", "scroller", list);
  /** @type {Step[]} */
  const steps = [];
  /** @type {HTMLButtonElement[]} */
  const buttons = [];
  let runs = 0, activity = "";

  /** The list is one stop of the Tab key, and the arrows move within it. @param {HTMLButtonElement | undefined} chosen */
  function mark(chosen) {
    for (const each of buttons) Object.assign(each, {ariaCurrent: each === chosen ? "step" : null, tabIndex: each === (chosen ?? buttons[0]) ? 0 : -1});
  }

  list.onkeydown = (event) => {
    const at = buttons.findIndex((each) => each === event.target);
    const next = buttons[{ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: buttons.length - 1}[event.key] ?? -1];
    if (!next) return;
    event.preventDefault();
    next.focus();
    next.click();
  };

  /** @param {Step} step */
  function addStep(step) {
    const element = stepButton(step);
    element.tabIndex = buttons.length === 0 ? 0 : -1;
    element.onclick = () => {
      mark(element);
      onChoice(step);
    };
    steps.push(step);
    buttons.push(element);
    list.append(h("li", "", element));
  }

  /** @param {JobEvent} event @param {Kind} kind */
  function add({stage, message, currentStep, record}, kind) {
    if (record) addStep(record);
    else if (stage === "thinking" && !currentStep) list.append(h("li", "thought", message));
    else if (stage === "warning") list.append(h("li", "remark", message));
    // A job may start the application again: to prove a recording, to try a repair, or for a suite's next scenario.
    else if (stage === "starting") (runs++ > 0 || kind === "run") && list.append(h("li", "part", message));
    else if (stage !== "waiting") activity = message;
  }

  return {
    element: h("section", "journal", h("header", "", h("h2", "", say("Steps", "Ход работы")), counts), scroller, doing),
    steps,
    unmark: () => mark(undefined),
    /** @param {Job} job @param {JobEvent[]} events */
    update(job, events) {
      const following = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 60;
      for (const event of events) add(event, job.kind);
      // A sum over several runs would mean nothing: healing fails some on purpose.
      const lone = steps.filter((step) => step.index === 1).length === 1;
      const checks = steps.filter((step) => lone && step.check), held = checks.filter((step) => step.status === "passed").length;
      setText(counts, checks.length ? say(`checks held: ${held} of ${checks.length}`, `проверок пройдено: ${held} из ${checks.length}`) : "");
      setText(doing, job.completed ? "" : job.paused ? say("paused while you are in control", "пауза, пока управляете вы")
        : job.question ? say("waiting for your answer", "ждёт вашего ответа")
          : job.state === "queued" ? say("waiting for a free desktop", "ждёт свободного рабочего стола") : activity);
      if (following) requestAnimationFrame(() => scroller.scrollTo(0, scroller.scrollHeight));
    },
  };
}
