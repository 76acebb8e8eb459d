// @ts-check
import * as api from "./api.js";
import {kept, submitRow, targetChoice} from "./controls.js";
import {field, form, h, heading, lines} from "./dom.js";
import {jobList} from "./runs.js";
import {say} from "./words.js";

/** @param {Visit} visit */
export async function mapsPage(visit) {
  const target = targetChoice(visit.me), hint = say("Parts of captions, one a line", "Части заголовков, по одной в строке");
  const minutes = kept(h("input", {id: "minutes", type: "number", min: "0.1", max: "1440", step: "any", value: "5", required: true}));
  const include = kept(h("textarea", {id: "include", rows: 2, placeholder: hint})), exclude = kept(h("textarea", {id: "exclude", rows: 2, placeholder: hint}));
  const goal = kept(h("input", {id: "goal"}));
  const start = async () => {
    // The map says what has changed since the last walk of this target that came to its end.
    const last = (await api.jobs(["explore"])).jobs.find((job) =>
      job.target === target.select.value && job.cases.length === 1 && job.cases.every(({status}) => status === "passed" || status === "failed"));
    await api.start({
      kind: "explore", target: target.select.value, allow: "reads", timeout_seconds: Math.round(minutes.valueAsNumber * 60),
      cases: [{task: visit.me.model && goal.value.trim(), include: lines(include.value), exclude: lines(exclude.value), of_job: last?.job_id}],
    });
  };
  return h("div", "page",
    heading(say("Maps", "Карты"), say("Oko walks a configuration that it does not know, maps its forms and notes what is broken.", "Oko обходит незнакомую конфигурацию, составляет карту форм и отмечает, что сломано.")),
    form("card", start,
      h("div", "columns", target.field, field(say("Minutes, at most", "Минут, не более"), minutes)),
      h("div", "columns", field(say("Visit only", "Заходить только в"), include), field(say("Keep out of", "Не заходить в"), exclude)),
      visit.me.model && field(say("A goal for the model, if any", "Цель для модели, если нужна"), goal),
      submitRow(say("Start a walk", "Начать обход"))),
    h("h2", "", say("Past walks", "Прошлые обходы")),
    await jobList(visit, ["explore"], say("Each walk leaves a map here.", "Каждый обход оставит здесь карту.")));
}
