// @ts-check
import {h} from "./dom.js";

export let lang = (localStorage.getItem("lang") ?? navigator.language).startsWith("ru") ? "ru" : "en";

export function switchLanguage() {
  lang = lang === "ru" ? "en" : "ru";
  localStorage.setItem("lang", lang);
}

/** @param {string} english @param {string} russian */
export function say(english, russian) {
  return lang === "ru" ? russian : english;
}

/** @param {Status | Severity | "queued" | "running" | "healed"} status */
export function statusName(status) {
  return say(status, {
    passed: "пройден", failed: "не пройден", broken: "сбой", unverified: "не подтверждён", interrupted: "прерван", skipped: "пропущен",
    queued: "в очереди", running: "идёт", healed: "исправлен", error: "ошибка", warning: "предупреждение", note: "замечание",
  }[status]);
}

/** @param {Parameters<typeof statusName>[0]} status */
export function badge(status) {
  return h("span", `status ${status}`, statusName(status));
}

/** @param {Kind} kind */
export function kindName(kind) {
  return {
    do: say("Task", "Задача"), run: say("Replay", "Воспроизведение"), plan: say("Requirement", "Требование"), explore: say("Walk", "Обход"),
    review: say("Review", "Ревью"), save: say("Saving", "Сохранение"), session: say("Agent's session", "Сеанс агента"),
  }[kind];
}

/** @param {Job} job */
export function nameOf(job) {
  return job.kind === "run" && job.name === "." ? say("All scenarios", "Все сценарии") : job.name;
}

/** A job has passed only if the server says so. @param {Job} job */
export function statusOf(job) {
  if (job.state === "queued" || job.state === "running") return job.state;
  return job.passed ? "passed" : job.cases.find((result) => !result.passed)?.status ?? "interrupted";
}

/** @param {number} ms */
export function duration(ms) {
  const seconds = Math.max(0, ms) / 1000, s = say("s", "с");
  if (seconds < 60) return `${seconds.toLocaleString(lang, {maximumFractionDigits: seconds < 10 ? 1 : 0})} ${s}`;
  return `${Math.floor(seconds / 60)} ${say("min", "мин")} ${Math.floor(seconds % 60)} ${s}`;
}

/** @param {string} time */
export function when(time) {
  return new Date(time).toLocaleString(say("en-GB", "ru"), {day: "numeric", month: "short", hour: "2-digit", minute: "2-digit"});
}

/** @param {...(string | false | undefined)} parts */
export function facts(...parts) {
  return parts.filter(Boolean).join(" · ");
}
