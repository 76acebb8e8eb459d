// @ts-check
import * as api from "./api.js";
import {allowChoice, kept, submitRow, targetChoice} from "./controls.js";
import {field, fill, form, h, heading, lines} from "./dom.js";
import {jobList} from "./runs.js";
import {say} from "./words.js";

/** @type {Promise<string[]> | undefined} */
let problems;

/** What the machine lacks is asked once, and does not hold the page up. @param {Profile} me */
function obstacles(me) {
  const lacking = h("div", "");
  (problems ??= api.problems().catch(() => [])).then((found) => fill(lacking, ...found.map((text) => h("p", "reason failed", text))));
  return h("div", "", lacking, !me.model && h("p", "reason broken",
    h("b", "", say("A task needs a model. Replays, walks and reviews work without one.", "Для задачи нужна модель. Воспроизведение, обход и ревью работают без неё.")),
    `\n${me.no_model}`));
}

/** @param {Visit} visit */
export async function taskPage(visit) {
  const {me} = visit, target = targetChoice(me), allow = allowChoice(me, target.select);
  const task = kept(h("textarea", {
    id: "task", className: "large", rows: 4, required: true, autofocus: true,
    placeholder: say("Create a receipt from the supplier «Банк» and add two shelves to it", "Создай приходную накладную от поставщика Банк и добавь в неё две полки"),
  }));
  const expect = kept(h("textarea", {id: "expect", rows: 2}));
  const secrets = me.secrets.map((name) => `\${env:${name}}`).join(", ");
  const expectField = field(say("Expected on the last screen", "Что должно быть на экране в конце"), expect,
    say("One text a line. Code checks them, and the model is not told.", "По одному тексту в строке. Их проверяет код, модель о них не знает."));
  const start = () => api.start({kind: "do", target: target.select.value, allow: allow.select.value, cases: [{task: task.value, expect: lines(expect.value)}]});

  return h("div", "page",
    heading(say("What should Oko check?", "Что нужно проверить?"),
      say("Describe it as you would to a colleague. Oko does it on a hidden desktop while you watch.", "Опишите задачу, как объяснили бы коллеге. Oko выполнит её на скрытом рабочем столе у вас на глазах.")),
    obstacles(me),
    form("card", start,
      field(say("Task", "Задача"), task, secrets && `${say("Secrets that you may name", "Доступные секреты")}: ${secrets}`),
      expectField, h("div", "columns", target.field, allow.field),
      submitRow(say("Start", "Запустить"), !me.model)),
    h("h2", "", say("Latest runs", "Последние запуски")),
    await jobList(visit, [], say("Your runs will be listed here.", "Здесь появятся ваши запуски."), 5));
}
