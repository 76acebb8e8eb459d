// @ts-check
// The controls that several forms share.
import {field, h} from "./dom.js";
import {say} from "./words.js";

/**
 * Keeps a control's value for as long as the tab is open.
 * @template {HTMLInputElement | HTMLTextAreaElement} Control
 * @param {Control} control
 */
export function kept(control) {
  control.value = sessionStorage.getItem(control.id) ?? control.value;
  control.addEventListener("input", () => sessionStorage.setItem(control.id, control.value));
  return control;
}

/** @param {Profile} me */
export function targetChoice(me) {
  const kinds = {base: say("1C base", "база 1С"), practice: say("practice base", "учебная база"), app: say("program", "программа")};
  const last = sessionStorage.getItem("target");
  const select = h("select", {id: "target", required: true, onchange: () => sessionStorage.setItem("target", select.value)},
    ...me.targets.map(({name, kind}) => h("option", {value: name, selected: name === last}, `${name} — ${kinds[kind]}`)));
  return {select, field: field(say("Target", "Что тестируем"), select)};
}

/** Offers no more than the caller has, and starts at the least. @param {Profile} me @param {HTMLSelectElement} target */
export function allowChoice(me, target) {
  const names = {
    reads: me.attended ? say("Ask me each time", "Спрашивать каждый раз") : say("Never", "Запрещена"),
    writes: say("Save and post", "Записывать и проводить"),
    deletes: say("Save, post and delete", "Записывать, проводить и удалять"),
  };
  const offered = Object.entries(names).slice(0, Object.keys(names).indexOf(me.allow) + 1);
  const select = h("select", {id: "allow"}, ...offered.map(([value, text]) => h("option", {value}, text)));
  const element = field(say("Writing to a 1C base", "Запись в базу 1С"), select);
  const unguarded = element.appendChild(h("span", "facts", say("Nothing guards a program that is not 1C.", "Для других программ защита от записи не действует.")));
  const warn = () => unguarded.hidden = me.targets[target.selectedIndex]?.kind !== "app";
  target.addEventListener("change", warn);
  warn();
  return {select, field: element};
}

/** @param {string} label @param {boolean} [disabled] */
export function submitRow(label, disabled = false) {
  return h("div", "row", h("button", {className: "primary", disabled}, label), h("kbd", "", "Ctrl+Enter"));
}
