// @ts-check
// Elements are built from values, never from markup, so a text stays a text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Partial<HTMLElementTagNameMap[Tag]>} properties a class, or the element's properties
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), typeof properties === "string" ? properties && {className: properties} : properties);
  fill(element, ...children);
  return element;
}

/** Replaces an element's content, leaving out what is absent. @param {Element} element @param {...Child} children */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
}

/** Leaves an unchanged text alone, so that a screen reader does not say it again. @param {Element} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {string} label @param {HTMLElement} control @param {string} [hint] */
export function field(label, control, hint) {
  return h("label", "field", h("span", "label", label), control, hint && h("span", "facts", hint));
}

/** @param {string} label @param {HTMLInputElement} box */
export function check(label, box) {
  return h("label", "check", Object.assign(box, {type: "checkbox"}), label);
}

/** @param {string} label @param {() => unknown} onclick @param {Partial<HTMLButtonElement>} [properties] */
export function button(label, onclick, properties) {
  return h("button", {type: "button", onclick, ...properties}, label);
}

/** @param {string} title @param {string} lead */
export function heading(title, lead) {
  return h("header", "heading", h("h1", "", title), h("p", "", lead));
}

/** A place for an error, which takes no room while it is empty. */
export function complaints() {
  return h("p", {className: "reason failed complaint", role: "alert"});
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** Makes a handler that runs once at a time and shows why it failed. @param {HTMLElement} place @param {() => Promise<unknown>} action */
export function attempt(place, action) {
  let busy = false;
  return async () => {
    if (busy) return;
    busy = true;
    place.textContent = "";
    try {
      await action();
    } catch (error) {
      place.textContent = messageOf(error);
    } finally {
      busy = false;
    }
  };
}

/** A form that Ctrl+Enter also sends. @param {string} className @param {() => Promise<unknown>} action @param {...Child} children */
export function form(className, action, ...children) {
  const place = complaints(), send = attempt(place, action);
  const element = h("form", className, ...children, place);
  element.onsubmit = (event) => {
    event.preventDefault();
    void send();
  };
  element.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      element.requestSubmit();
    }
  };
  return element;
}

/** A row of exclusive choices. @param {string} label @param {[value: string, text: string][]} options @param {(value: string) => void} onChoice */
export function choices(label, options, onChoice) {
  return h("div", {className: "choices", role: "radiogroup", ariaLabel: label}, ...options.map(([value, text], i) =>
    h("label", "", h("input", {type: "radio", name: label, value, checked: i === 0, onchange: () => onChoice(value)}), text)));
}

/** @param {string} text */
export function lines(text) {
  return text.split("\n").map((line) => line.trim()).filter(Boolean);
}
