// @ts-check
import * as api from "./api.js";
import {button, field, fill, form, h, messageOf} from "./dom.js";
import {findingsPage} from "./findings.js";
import {jobPage} from "./job.js";
import {mapsPage} from "./maps.js";
import {runsPage} from "./runs.js";
import {scenariosPage} from "./scenarios.js";
import {taskPage} from "./task.js";
import {lang, say, switchLanguage} from "./words.js";

/** @returns {[name: string, title: string, page: (visit: Visit) => Promise<HTMLElement>][]} */
const sections = () => [
  ["", say("New task", "Новая задача"), taskPage],
  ["scenarios", say("Scenarios", "Сценарии"), scenariosPage],
  ["runs", say("Runs", "Запуски"), runsPage],
  ["maps", say("Maps", "Карты"), mapsPage],
  ["findings", say("Findings", "Находки"), findingsPage],
];

/** @type {Profile | undefined} */
let me;
let leaving = new AbortController();

async function signOut() {
  await api.call("session", {method: "DELETE"});
  sessionStorage.clear();
  me = undefined;
  await show();
}

/** @param {string} current */
function topBar(current) {
  const other = button(say("Русский", "English"), async () => {
    switchLanguage();
    await show();
  }, {id: "language", className: "plain", lang: say("ru", "en")});
  return h("header", "top",
    h("a", {className: "logo", href: "#/"}, h("img", {src: "static/icon.svg", alt: "", width: 28, height: 28}), "Oko"),
    me && h("nav", {ariaLabel: say("Sections", "Разделы")},
      ...sections().map(([name, title]) => h("a", {href: `#/${name}`, ariaCurrent: name === current ? "page" : null}, title))),
    h("div", "account",
      me && h("span", "facts", me.model ? `${say("Model", "Модель")}: ${me.model}` : say("No model", "Модель не задана")),
      other, me && button(say("Sign out", "Выйти"), signOut, {id: "sign-out", className: "plain", title: me.name})));
}

function signInPage() {
  const token = h("input", {id: "token", type: "password", required: true, autofocus: true, autocomplete: "current-password"});
  const signIn = async () => {
    const wrong = new Error(say("This token is wrong.", "Токен не подходит."));
    // A header cannot carry what the Russian layout types.
    if (/[^ -~]/.test(token.value)) throw wrong;
    await api.call("session", {method: "POST", headers: {Authorization: `Bearer ${token.value.trim()}`}}).catch((error) => {
      throw error instanceof api.Refusal && error.status === 401 ? wrong : error;
    });
    await show();
  };
  return form("card sign-in", signIn,
    h("img", {src: "static/icon.svg", alt: "", width: 56, height: 56}),
    h("h1", "", say("Sign in to Oko", "Вход в Oko")),
    field(say("Token", "Токен"), token, say("oko serve prints it, unless OKO_TOKEN or oko.yaml sets one.", "Его печатает oko serve, если он не задан в OKO_TOKEN или oko.yaml.")),
    h("button", "primary", say("Sign in", "Войти")));
}

/** @param {string} name @param {string | undefined} id @param {AbortSignal} signal */
async function pageAt(name, id, signal) {
  try {
    const visit = {me: me ??= await api.profile(), signal};
    const section = sections().find(([known]) => known === name);
    if (!section) throw new Error(say("There is no such page.", "Такой страницы нет."));
    return await (id ? jobPage(visit, id) : section[2](visit));
  } catch (error) {
    if (error instanceof api.Refusal && error.status === 401) return signInPage();
    return h("div", "page", h("h1", "", say("This page cannot be shown", "Не удалось открыть страницу")),
      h("p", {className: "reason failed", role: "alert"}, messageOf(error)), button(say("Try again", "Повторить"), show));
  }
}

async function show() {
  leaving.abort();
  const {signal} = leaving = new AbortController();
  const [, name = "", id] = location.hash.split("/");
  const page = await pageAt(name, id, signal);
  if (signal.aborted) return;
  const main = h("main", {tabIndex: -1}, page);
  document.documentElement.lang = lang;
  document.title = `${page.querySelector("h1")?.textContent?.slice(0, 80)} · Oko`;
  fill(document.body, topBar(name), main);
  scrollTo(0, 0);
  /** @type {HTMLElement} */ (main.querySelector("[autofocus]") ?? main).focus({preventScroll: true});
}

addEventListener("hashchange", show);
addEventListener("signedout", () => {
  if (!me) return;
  me = undefined;
  void show();
});
// A file that misses the drop zone must not replace the page.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => /** @type {DragEvent} */ (event).dataTransfer?.types.includes("Files") && event.preventDefault());
}
void show();
