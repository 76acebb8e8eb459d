// @ts-check
// The working part of a job's page: the screen with its controls, and the steps beside it.
import * as api from "./api.js";
import {attempt, button, complaints, fill, h, setText} from "./dom.js";
import {questionCard} from "./question.js";
import {screenView} from "./screen.js";
import {takeover} from "./takeover.js";
import {timeline} from "./timeline.js";
import {say} from "./words.js";

/** @param {Job} job @param {AbortSignal} signal */
export function stage(job, signal) {
  const id = job.job_id, place = complaints(), screen = screenView(id, signal);
  /** @type {Step | undefined} the step whose frame is shown in place of the desktop */
  let chosen;
  let showsAfter = false, askedID = 0, endShown = false;

  const steps = timeline((step) => choose(step, Boolean(step.check)));
  const control = takeover(id, screen.canvas, place, () => hold.focus());
  const hold = button("", attempt(place, async () => {
    await control.drain();
    await api.hold(id, !job.held);
  }), {id: "hold"});
  const side = button("", () => choose(chosen, !showsAfter), {id: "side"});
  const back = button(say("Back to live", "К живому экрану"), () => choose(undefined, false), {id: "back"});
  const caption = h("span", "caption"), waiting = h("p", "blank"), asking = h("div", "asking");
  const warning = h("p", "reason unverified", say(
    "No write guard stands over your input. Once you click or type, this run can no longer pass or be saved. Shift+Esc takes the keyboard out of the desktop.",
    "На ваш ввод защита от записи не действует. После первого щелчка или нажатия клавиши запуск уже не будет засчитан и его нельзя будет сохранить. Shift+Esc возвращает клавиатуру странице."));
  const monitor = h("section", "monitor",
    h("header", "", caption, side, back, hold), h("div", "glass", h("div", "picture", screen.canvas, control.layer), waiting), warning, place);

  /** @param {Step | undefined} step @param {boolean} after */
  function choose(step, after) {
    chosen = step;
    showsAfter = after && Boolean(step?.after);
    const frame = showsAfter ? step?.after : step?.before;
    if (!step) steps.unmark();
    else if (frame) void screen.still(frame, step.check || !showsAfter ? step : undefined);
    draw();
    if (step && !frame) screen.canvas.hidden = true;
  }

  function captionText() {
    if (chosen) return `${say("Step", "Шаг")} ${chosen.index}: ${showsAfter ? say("after", "после") : say("before", "до")}`;
    if (job.paused) return say("You are in control", "Управляете вы");
    if (job.held) return say("Finishing the step…", "Шаг завершается…");
    return job.live ? say("Live", "Сейчас на экране") : say("The last screen", "Последний экран");
  }

  function draw() {
    const inControl = Boolean(job.paused) && !chosen, wasInControl = !control.layer.hidden;
    if (!chosen) screen.live(Boolean(job.live));
    monitor.className = `monitor ${inControl ? "controlled" : job.live && !chosen ? "live" : ""}`;
    setText(caption, job.completed || job.live || steps.steps.length ? captionText() : say("Hidden desktop", "Скрытый рабочий стол"));
    setText(waiting, job.completed || chosen ? say("There is no picture.", "Снимка нет.") : say("The application is starting…", "Приложение запускается…"));
    setText(side, showsAfter ? say("Show before", "Показать «до»") : say("Show after", "Показать «после»"));
    setText(hold, job.held ? say("Hand back", "Вернуть управление") : say("Take over", "Взять управление"));
    hold.classList.toggle("primary", Boolean(job.held));
    side.hidden = !chosen?.after || chosen.after === chosen.before;
    back.hidden = !chosen || job.completed;
    hold.hidden = !job.attended || !job.live;
    warning.hidden = !job.held;
    control.layer.hidden = !inControl;
    if (inControl && !wasInControl) control.layer.focus({preventScroll: true});
  }

  function ask() {
    if (askedID === (job.question?.id ?? 0)) return;
    askedID = job.question?.id ?? 0;
    const hadFocus = asking.contains(document.activeElement);
    fill(asking, job.question && questionCard(id, job.question));
    // Keys that are meant for the desktop must not answer.
    if (!job.held) /** @type {HTMLElement | null} */ (asking.querySelector("[autofocus]") ?? (hadFocus ? asking.closest("main") : null))?.focus();
  }

  return {
    element: h("div", "stage", monitor, h("div", "beside", asking, steps.element)),
    steps: steps.steps,
    /** @param {Job} now @param {JobEvent[]} events */
    update(now, events) {
      const taken = now.held && !job.held;
      job = now;
      steps.update(job, events);
      if (taken) choose(undefined, false);
      draw();
      ask();
      const last = steps.steps.findLast((step) => step.before);
      if (job.completed && !endShown && !chosen && last?.before) void screen.still(last.after ?? last.before, last.check ? last : undefined);
      endShown = job.completed;
    },
  };
}
