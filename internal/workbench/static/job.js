// @ts-check
import * as api from "./api.js";
import {attempt, button, complaints, fill, h, messageOf, setText} from "./dom.js";
import {outcome} from "./outcome.js";
import {stage} from "./stage.js";
import {badge, duration, facts, kindName, lang, nameOf, say, statusOf, when} from "./words.js";

/** @param {Visit} visit @param {string} id */
export async function jobPage(visit, id) {
  let job = await api.job(id);
  const place = complaints(), mark = h("span", ""), about = h("div", "facts"), outcomes = h("div", "stack"), work = stage(job, visit.signal);
  const stop = button(say("Stop", "Остановить"), attempt(place, () => api.stop(id)), {id: "stop", className: "danger"});
  const lost = h("p", {className: "reason broken", role: "alert", hidden: true}, say("The connection to the server is lost. Trying again…", "Связь с сервером потеряна. Пробуем снова…"));
  const title = h("h1", "", nameOf(job)), reviewing = h("p", {className: "empty", role: "status"}, say("Looking at the pictures…", "Смотрим на снимки…"));
  let ended = 0, shown = Promise.resolve();

  function drawHead() {
    const took = job.started && duration((job.ended ? Date.parse(job.ended) : Date.now()) - Date.parse(job.started));
    setText(about, facts(kindName(job.kind), job.target, when(job.created), took));
    fill(mark, !job.completed && badge(statusOf(job)));
    stop.hidden = job.completed;
    // A review has no desktop, and a finished walk is shown by its map.
    reviewing.hidden = job.kind !== "review" || job.completed;
    work.element.hidden = job.kind === "review" || job.completed && (work.steps.length === 0 || job.kind === "explore");
  }

  /** @param {MessageEvent<string>} message */
  function hear(message) {
    /** @type {{job: Job, events: JobEvent[]}} */
    const news = JSON.parse(message.data);
    job = news.job;
    lost.hidden = true;
    if (job.completed) close();
    work.update(job, news.events);
    // The job's name is only the start of a long task, and its first event has the whole.
    if (job.kind === "do" && news.events[0]?.seq === 1) setText(title, news.events[0].message);
    drawHead();
    document.title = `${job.question ? "(?) " : ""}${nameOf(job).slice(0, 80)} · Oko`;
    for (const result of job.cases.slice(ended)) {
      const number = ++ended;
      shown = shown.then(async () => outcomes.append(await outcome(visit.me, job, result, number, work.steps))).catch((error) => setText(place, messageOf(error)));
    }
  }

  function close() {
    stream.close();
    clearInterval(clock);
  }

  const stream = Object.assign(new EventSource(`${api.jobPath(id)}/events?lang=${lang}`), {
    onmessage: hear,
    onerror() {
      lost.hidden = false;
      // The browser gives up only on a refusal, and a plain request tells which.
      if (stream.readyState === EventSource.CLOSED) void attempt(place, () => api.job(id))();
    },
  });
  const clock = setInterval(drawHead, 1000);
  if (visit.signal.aborted) close();
  visit.signal.addEventListener("abort", close);
  work.update({...job, question: undefined, completed: false}, []);
  drawHead();

  return h("div", "page wide",
    h("header", "job", h("div", "", title, about), mark, stop), lost, place, outcomes, reviewing, work.element);
}
