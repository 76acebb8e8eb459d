// @ts-check
import * as api from "./api.js";
import {allowChoice, targetChoice} from "./controls.js";
import {attempt, button, check, complaints, h, heading} from "./dom.js";
import {facts, say} from "./words.js";

/** @param {string} text */
const fold = (text) => text.toLowerCase().replaceAll("ё", "е");

/** @param {Scenario} scenario @param {(path: string) => Promise<void>} replay */
function scenarioRow({path, name, problem, steps, checks, tags, text}, replay) {
  const place = complaints(), label = say("Replay", "Воспроизвести");
  return h("li", "scenario",
    h("details", "",
      h("summary", "", h("span", "about", h("b", "", name || path), h("span", "facts", facts(
        Boolean(name) && path, steps > 0 && `${say("steps", "шагов")}: ${steps}`,
        steps > 0 && (checks > 0 ? `${say("checks", "проверок")}: ${checks}` : say("checks nothing", "ничего не проверяет")),
        tags?.map((tag) => `#${tag}`).join(" "))))),
      h("pre", "diff source", problem ?? text)),
    problem ? h("span", "status failed", say("invalid", "с ошибкой")) : button(label, attempt(place, () => replay(path)), {ariaLabel: `${label}: ${path}`}),
    place);
}

/** @param {Visit} visit */
export async function scenariosPage({me}) {
  const top = heading(say("Scenarios", "Сценарии"), say(`The files in ${me.folder}. They replay with no model.`, `Файлы из папки ${me.folder}. Они воспроизводятся без модели.`));
  const files = await api.scenarios();
  if (files.length === 0) {
    return h("div", "page", top, h("p", "empty",
      say("A task that has passed can be saved as a scenario. ", "Пройденную задачу можно сохранить как сценарий. "), h("a", {href: "#/"}, say("Start one", "Запустить задачу"))));
  }
  const target = targetChoice(me), allow = allowChoice(me, target.select), heal = h("input", {id: "heal", disabled: !me.model}), place = complaints();
  const replay = (/** @type {string} */ path) =>
    api.start({kind: "run", target: target.select.value, allow: allow.select.value, heal: heal.checked, cases: [{path}]});
  const rows = files.map((file) => scenarioRow(file, replay));
  const none = h("p", {className: "empty", hidden: true}, say("No scenario has these words.", "Сценариев с такими словами нет."));
  const find = say("Find a scenario", "Найти сценарий");
  const search = h("input", {type: "search", placeholder: find, ariaLabel: find, oninput() {
    const words = fold(search.value).split(/\s+/);
    for (const row of rows) row.hidden = !words.every((word) => fold(row.textContent ?? "").includes(word));
    none.hidden = rows.some((row) => !row.hidden);
  }});
  return h("div", "page", top,
    h("div", "card", h("div", "columns", target.field, allow.field),
      check(say("If a button or a field has moved or been renamed, let the model propose a repair", "Если кнопку или поле перенесли или переименовали, предложить исправление"), heal)),
    h("div", "row", search, button(say("Replay all", "Воспроизвести все"), attempt(place, () => replay(".")), {id: "replay-all"})),
    place, h("ul", "list", ...rows), none);
}
