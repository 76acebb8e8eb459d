// @ts-check
import * as api from "./api.js";
import {attempt, button, choices, complaints, fill, h, heading} from "./dom.js";
import {badge, duration, facts, kindName, nameOf, say, statusOf, when} from "./words.js";

const refreshMs = 3000;

/** @param {Job} job */
function jobRow(job) {
  const status = statusOf(job), failed = job.cases.find((result) => result.error);
  return h("li", status, h("a", {href: `#/runs/${job.job_id}`, id: `job-${job.job_id}`},
    h("span", "badges", badge(status), job.cases.some((result) => result.heals?.length) && badge("healed")),
    h("span", "about", h("b", "", nameOf(job)), h("span", "facts", facts(
      kindName(job.kind), job.target, job.question && say("waits for your answer", "ждёт вашего ответа"),
      job.cases.some((result) => result.taken_over) ? say("a person took over", "вмешивался человек") : failed?.error?.message ?? job.cases[0]?.text))),
    h("span", "facts time", when(job.created), h("br", ""), job.started && job.ended && duration(Date.parse(job.ended) - Date.parse(job.started)))));
}

/**
 * Lists jobs, newest first, and keeps the list current.
 * @param {Visit} visit @param {string[]} kinds @param {string} none the text for an empty list @param {number} [most]
 */
export async function jobList({signal}, kinds, none, most) {
  /** @type {Map<string, Job>} */
  const known = new Map();
  const list = h("ul", "list"), empty = h("p", "empty", none), place = complaints();
  const sorted = () => [...known.values()].sort((a, b) => a.job_id < b.job_id ? 1 : -1).slice(0, most);
  const more = button(say("Show older", "Показать более ранние"), attempt(place, () => load(sorted().at(-1)?.job_id)));
  let drawn = "";

  /** @param {string} [before] */
  async function load(before) {
    const page = await api.jobs(kinds, before);
    if (before || known.size === 0) more.hidden = !page.more || most !== undefined;
    for (const job of page.jobs) known.set(job.job_id, job);
    const rows = sorted().map(jobRow), text = rows.map((row) => row.textContent).join(), focused = document.activeElement?.id;
    list.hidden = !(empty.hidden = rows.length > 0);
    if (text === drawn) return;
    drawn = text;
    fill(list, ...rows);
    if (focused?.startsWith("job-")) document.getElementById(focused)?.focus();
  }

  await load();
  const refresh = attempt(place, load), timer = setInterval(() => document.hidden || !list.isConnected || refresh(), refreshMs);
  if (signal.aborted) clearInterval(timer);
  signal.addEventListener("abort", () => clearInterval(timer));
  return h("div", "stack", list, empty, place, more);
}

/** @param {Visit} visit */
export async function runsPage(visit) {
  const none = say("There is no such run yet.", "Таких запусков пока не было.");
  const shown = h("div", "", await jobList(visit, [], none)), place = complaints();
  let chosen = "";
  const filter = choices(say("Kind of run", "Вид запуска"), [
    ["", say("All", "Все")], ["do plan session", say("Tasks", "Задачи")], ["run save", say("Replays", "Воспроизведения")],
    ["explore", say("Walks", "Обходы")], ["review", say("Reviews", "Ревью")],
  ], (kinds) => attempt(place, async () => {
    const list = await jobList(visit, (chosen = kinds).split(" ").filter(Boolean), none);
    if (chosen === kinds) fill(shown, list);
  })());
  return h("div", "page",
    heading(say("Runs", "Запуски"), say("Everything that was started with your token, here or over MCP.", "Всё, что запускалось с вашим токеном: здесь или через MCP.")),
    filter, place, shown);
}
