// @ts-check
// How a case ended, and what can be done with it next.
import * as api from "./api.js";
import {attempt, button, check, complaints, field, fill, form, h} from "./dom.js";
import {badge, facts, say, statusName} from "./words.js";

/** What a verdict rests on. @param {Job} job @param {Result} result @param {Summary | undefined} summary @param {Step[]} steps */
function meaning(job, result, summary, steps) {
  if (result.taken_over) return say("A person took over, so this run does not count and cannot be saved", "В запуск вмешивался человек: он не засчитывается, и сохранить его нельзя");
  if (job.kind === "review" || job.kind === "explore") {
    if (result.passed) return say("No error was found", "Ошибок не найдено");
    if (result.status === "failed") return say("Errors were found", "Найдены ошибки");
  }
  if (result.status !== "passed") {
    return {
      failed: say("The application did not do what was expected, or the task was not achieved", "Приложение повело себя не так, как ожидалось, или задача не выполнена"),
      broken: say("No verdict on the application: the run could not be carried out", "О приложении судить нельзя: запуск не удалось выполнить"),
      unverified: say("The model says that it is done, and no check shows it", "Модель говорит, что всё готово, но ни одна проверка этого не показала"),
      interrupted: say("The run was stopped before its end", "Запуск остановлен до завершения"),
      skipped: "",
    }[result.status];
  }
  if (result.heals?.length) return say("It failed as written, and passed after a repair: see that the repair is right", "В исходном виде сценарий не прошёл, после исправления прошёл: убедитесь, что оно верно");
  if (job.kind === "save") return say("The scenario is saved", "Сценарий сохранён");
  // The steps are those of the whole job, so they speak only for a lone run.
  if (summary?.scenarios || job.kind === "plan" || job.cases.length + (job.pending?.length ?? 0) > 1) return "";
  if (steps.some((step) => step.check && step.author === "user" || step.route === "server")) return say("Every check that you asked for held", "Все ваши проверки пройдены");
  if (steps.some((step) => step.check)) return say("By the model's own checks: see that they prove the task", "По проверкам самой модели: убедитесь, что они подтверждают задачу");
  return say("Every step ran, and nothing was checked", "Все шаги выполнены, но ничего не проверялось");
}

/** @param {Job} job @param {Result} result */
function saveForm(job, result) {
  const words = job.name.toLowerCase().replace(/\$\{.*?\}/g, "").match(/[\p{L}\p{N}]{3,}/gu) ?? ["scenario"];
  const name = h("input", {id: "file", required: true, value: `${words.slice(0, 3).join("-").slice(0, 60)}.yaml`});
  const overwrite = h("input", {id: "overwrite"}), prove = h("input", {id: "prove"});
  const save = () => api.start({kind: "save", cases: [{
    of_job: job.job_id, of_case: result.id, save: name.value.trim().replace(/(?<!\.ya?ml|\.json)$/i, ".yaml"), overwrite: overwrite.checked, prove: prove.checked,
  }]});
  return form("save", save,
    h("div", "row", field(say("Save as a scenario", "Сохранить как сценарий"), name), h("button", "primary", say("Save", "Сохранить")),
      check(say("Replace the file if it exists", "Заменить файл, если он уже есть"), overwrite),
      result.draft?.repeats && check(say("Prove by a replay, though it may write a second time", "Проверить воспроизведением, даже если данные запишутся повторно"), prove)));
}

/** @param {Job} job @param {string} path @param {boolean} heal */
const replay = (job, path, heal) => api.start({kind: "run", target: job.target, allow: "reads", heal, cases: [{path}]});

/** @param {string} diff */
function diffView(diff) {
  const classOf = (/** @type {string} */ line) => /^(---|\+\+\+) |^@/.test(line) ? "facts" : {"+": "added", "-": "removed"}[line.charAt(0)] ?? "";
  return h("pre", "diff", ...diff.trimEnd().split("\n").map((line) => h("span", classOf(line), line)));
}

/** @param {Job} job @param {Result} result @param {Heal} heal */
function repair(job, result, {path, diff, caution, accepted}) {
  const place = complaints(), actions = h("div", "row");
  const showAccepted = (/** @type {string} */ file) => fill(actions,
    h("b", {id: "accepted", role: "status"}, `${say("The repair is written to", "Исправление записано в")} ${file}`),
    button(say("Replay", "Воспроизвести"), attempt(place, () => replay(job, file, false)), {id: "replay"}));
  if (path && accepted) showAccepted(path);
  else if (path) {
    fill(actions, button(say("Accept the repair", "Принять исправление"), attempt(place, async () => {
      await api.accept(job.job_id, result.id, path);
      showAccepted(path);
      actions.querySelector("button")?.focus();
    }), {id: "accept", className: "primary"}));
  }
  return h("div", "stack", h("h2", "", facts(say("The proposed repair", "Предлагаемое исправление"), path)), diffView(diff),
    caution && h("p", "evidence", caution), actions, place);
}

/** @param {Summary} run */
function diagnosis({triage, healed}) {
  return triage && !healed && h("dl", "",
    ...[[say("Diagnosis", "Диагноз"), triage.title], [say("Expected", "Ожидалось"), triage.expected], [say("Seen", "Получено"), triage.seen],
      [say("What to do", "Что делать"), triage.advice]].flatMap(([term, text]) => [h("dt", "facts", term), h("dd", "", text)]));
}

/** @param {string} address @param {string} id the job's */
function reportFrame(address, id) {
  const frame = h("iframe", {className: "report", src: address, title: say("The report", "Отчёт"), onload() {
    const root = frame.contentDocument?.documentElement;
    if (!root || !frame.contentDocument?.body) return;
    // The verdict and the name are already above it, and where the server keeps an upload is of no interest.
    for (const twice of root.querySelectorAll(".verdict .banner, .verdict h1")) twice.remove();
    for (const name of root.querySelectorAll(".subject, .gallery figcaption")) {
      if (name.textContent?.includes(id)) name.textContent = name.textContent.replace(/^.*[/\\]/, "");
    }
    Object.assign(frame.contentDocument.body.style, {padding: "0", maxWidth: "none"});
    new ResizeObserver(() => frame.style.height = `${root.offsetHeight + 2}px`).observe(root);
    for (const link of root.querySelectorAll("a")) if (!link.getAttribute("href")?.startsWith("#")) link.target = "_blank";
  }});
  return frame;
}

/** @param {Profile} me @param {Job} job @param {Result} result @param {number} number @param {Step[]} steps */
export async function outcome(me, job, result, number, steps) {
  const summary = result.folder ? await api.summary(job.job_id, number).catch(() => undefined) : undefined;
  const report = (folder = ".") => api.filePath(job.job_id, `${number}/${folder}/report.html`);
  const saved = result.saved && {...result.saved, path: result.saved.path.slice(me.folder.length).replaceAll("\\", "/").replace(/^\//, "")};
  const place = complaints(), framed = result.folder && (job.kind === "review" || job.kind === "explore");
  const action = (/** @type {string} */ id, /** @type {string} */ label, /** @type {() => Promise<void>} */ act, className = "") => button(label, attempt(place, act), {id, className});
  const ran = job.kind === "run" && (await api.scenarios()).find(({path}) => path === job.name)?.path;

  const card = h("article", `verdict ${result.status}`,
    h("div", {className: "banner", role: "status"}, h("b", "", statusName(result.status)), Boolean(result.heals?.length) && badge("healed"), meaning(job, result, summary, steps)),
    h("div", "stack",
      job.cases.length + (job.pending?.length ?? 0) > 1 && h("h2", "", facts(result.id, result.name)),
      result.error && result.error.type !== "TakenOver" && result.status !== "interrupted" && !(framed && result.status === "failed") &&
        (framed || result.error.message !== summary?.triage?.seen) && h("p", "reason", result.error.message),
      !framed && result.text && h("p", "evidence", result.text),
      saved && h("p", {id: "saved"}, h("code", "", saved.path), " — ",
        saved.proved ? say("it has passed a replay with no model", "проверен воспроизведением без модели") : facts(say("not proved by a replay", "воспроизведением не проверялся"), saved.note)),
      !framed && summary && diagnosis(summary),
      summary?.scenarios && h("ul", "list", ...summary.scenarios.map((run) => h("li", run.status, h("a", {href: report(run.folder), target: "_blank"},
        h("span", "badges", badge(run.status), run.healed && badge("healed")), h("span", "about", h("b", "", run.name), h("span", "facts", run.error?.message)))))),
      summary?.healing?.healed === false && h("p", "evidence", h("b", "", say("Not healed: ", "Исправить не удалось: ")), summary.healing.why),
      ...(result.heals ?? []).map((heal) => repair(job, result, heal)),
      result.passed && result.draft && saveForm(job, result),
      h("div", "row",
        saved && action("replay", say("Replay", "Воспроизвести"), () => replay(job, saved.path, false), "primary"),
        ran && me.model && summary?.triage?.owner === "heal" && !summary.healing && action("heal", say("Try to heal", "Попробовать исправить"), () => replay(job, ran, true), "primary"),
        ran && !result.heals?.length && action("again", say("Replay again", "Воспроизвести снова"), () => replay(job, ran, false)),
        job.kind === "plan" && h("a", {className: "button", href: "#/scenarios"}, say("Scenarios", "Сценарии")),
        !framed && result.steps > 0 && action("review", say("Review its screens", "Ревью экранов"), () => api.start({kind: "review", cases: [{of_job: job.job_id, of_case: result.id}]})),
        result.folder && h("a", {className: "button", id: "report", href: report(), target: "_blank"}, say("Full report", "Полный отчёт")),
        !framed && result.steps > 0 && h("span", "facts", facts(`${say("steps", "шагов")}: ${result.steps}`, `${say("model calls", "обращений к модели")}: ${result.model_calls}`))),
      place));
  return h("div", "stack", card, framed && reportFrame(report(), job.job_id));
}
