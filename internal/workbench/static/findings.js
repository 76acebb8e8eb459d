// @ts-check
import * as api from "./api.js";
import {submitRow} from "./controls.js";
import {attempt, button, choices, complaints, field, fill, form, h, heading} from "./dom.js";
import {badge, facts, kindName, say, when} from "./words.js";

const pictureTypes = ["image/png", "image/jpeg", "image/bmp"];
const thumbnailWidth = 320;

/** @param {File} file @returns {Promise<string>} */
function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/** Drawn on a canvas, since the page may load no picture from memory. @param {File} file */
async function thumbnail(file) {
  const picture = await createImageBitmap(file, {resizeWidth: thumbnailWidth, resizeQuality: "high"});
  const canvas = h("canvas", {width: picture.width, height: picture.height});
  canvas.getContext("2d")?.drawImage(picture, 0, 0);
  picture.close();
  return canvas;
}

/** @param {Visit} visit */
function reviewForm({me, signal}) {
  /** @type {Set<File>} */
  const files = new Set();
  const gallery = h("div", "gallery"), refused = complaints(), question = h("input", {id: "question"});

  /** @param {Iterable<File>} dropped */
  async function add(dropped) {
    const unreadable = [];
    for (const file of [...dropped]) {
      const canvas = pictureTypes.includes(file.type) && await thumbnail(file).catch(() => undefined);
      if (!canvas) {
        unreadable.push(file.name);
        continue;
      }
      const remove = button("×", () => {
        files.delete(file);
        figure.remove();
        chooser.focus();
      }, {ariaLabel: `${say("Remove", "Убрать")}: ${file.name}`});
      const figure = h("figure", "", canvas, h("figcaption", "facts", file.name), remove);
      files.add(file);
      gallery.append(figure);
    }
    refused.textContent = unreadable.length ? `${say("Not a PNG, JPEG or BMP picture", "Это не изображение PNG, JPEG или BMP")}: ${unreadable.join(", ")}` : "";
  }

  const chooser = h("input", {id: "pictures", type: "file", multiple: true, accept: pictureTypes.join(), async onchange() {
    await add(chooser.files ?? []);
    chooser.value = "";
  }});
  const zone = h("label", {
    className: "drop",
    ondragover: () => zone.classList.add("over"),
    ondragleave: () => zone.classList.remove("over"),
    ondrop(event) {
      zone.classList.remove("over");
      void add(event.dataTransfer?.files ?? []);
    },
  }, chooser, h("b", "", say("Drop screenshots here", "Перетащите сюда снимки экрана")),
  h("span", "facts", say("or click to choose them, or paste with Ctrl+V", "или выберите файлы, или вставьте через Ctrl+V")));
  document.addEventListener("paste", (event) => add(event.clipboardData?.files ?? []), {signal});

  const start = async () => {
    // Base64 makes four bytes of three.
    const room = me.max_body * 3 / 4, megabytes = (room / 2 ** 20).toFixed(1);
    if (files.size === 0) throw new Error(say("Add a screenshot first.", "Сначала добавьте снимок."));
    if ([...files].reduce((sum, file) => sum + file.size, 0) > room) {
      throw new Error(say(`One review takes up to ${megabytes} MB of pictures.`, `За один раз можно отправить не более ${megabytes} МБ.`));
    }
    const images = await Promise.all([...files].map(async (file) => ({name: file.name, data: await base64(file)})));
    await api.start({kind: "review", cases: [{images, task: question.value.trim()}]});
  };
  return form("card", start, zone, refused, gallery,
    me.model && field(say("A question for the model, if any", "Вопрос модели, если нужен"), question), submitRow(say("Review", "Проверить")));
}

/** @param {Job} job */
async function findingsOf(job) {
  const lists = await Promise.all(job.cases.map((result, i) => result.folder ? api.findings(job.job_id, i + 1).catch(() => []) : []));
  return lists.flat().map(({severity, message, kind, image}) => h("li", severity, h("a", {href: `#/runs/${job.job_id}`},
    h("span", "badges", badge(severity)),
    h("span", "about", h("b", "", message), h("span", "facts", facts(kindName(job.kind), job.target ?? image.split(/[/\\]/).at(-1), kind))),
    h("span", "facts time", when(job.created)))));
}

/** @param {Visit} visit */
export async function findingsPage(visit) {
  const list = h("ul", "list"), empty = h("p", "empty", say("No such finding so far.", "Таких находок пока нет.")), place = complaints();
  const more = button(say("Show older", "Показать более ранние"), attempt(place, load));
  let before = "", severity = "";

  function filter(chosen = severity) {
    const rows = [...list.querySelectorAll("li")];
    severity = chosen;
    for (const row of rows) row.hidden = severity !== "" && row.className !== severity;
    list.hidden = !(empty.hidden = rows.some((row) => !row.hidden));
  }

  async function load() {
    const page = await api.jobs(["review", "explore"], before);
    fill(list, ...list.children, ...(await Promise.all(page.jobs.map(findingsOf))).flat());
    before = page.jobs.at(-1)?.job_id ?? before;
    more.hidden = !page.more;
    filter();
  }

  await load();
  return h("div", "page",
    heading(say("Findings", "Находки"), say("Oko looks at screenshots for errors, clipped captions and whatever else is wrong.", "Oko ищет на снимках ошибки, обрезанные надписи и всё, что выглядит не так.")),
    reviewForm(visit),
    h("h2", "", say("Found by reviews and walks", "Найдено при ревью и обходах")),
    choices(say("Severity", "Важность"), [
      ["", say("All", "Все")], ["error", say("Errors", "Ошибки")], ["warning", say("Warnings", "Предупреждения")], ["note", say("Notes", "Замечания")],
    ], filter),
    h("div", "stack", list, empty, place, more));
}
