// @ts-check
import * as api from "./api.js";
import {attempt, button, complaints, form, h} from "./dom.js";
import {say} from "./words.js";

/**
 * The card for a model's ASK or a guarded write. Its element marked autofocus is never the one that allows.
 * @param {string} job @param {Question} question
 */
export function questionCard(job, {id, text, permission}) {
  const asked = h("p", {className: "evidence", role: "alert"}, text);
  if (!permission) {
    const answer = h("input", {id: "answer", required: true, autofocus: true, autocomplete: "off", ariaLabel: say("Your answer", "Ваш ответ")});
    return form("question ask", () => api.answer(job, {id, text: answer.value}),
      h("h2", "", say("The model asks", "Модель спрашивает")), asked, h("div", "row", answer, h("button", "primary", say("Answer", "Ответить"))));
  }
  const place = complaints(), reply = (/** @type {boolean} */ allow) => attempt(place, () => api.answer(job, {id, allow}));
  return h("div", "question permit",
    h("h2", "", say("Let this step change the base?", "Разрешить шагу изменить данные?")), asked,
    h("div", "row",
      button(say("Refuse", "Запретить"), reply(false), {id: "refuse", autofocus: true}),
      button(say("Allow once", "Разрешить один раз"), reply(true), {id: "permit", className: "primary"})),
    place);
}
