// @ts-check
// Turns a person's mouse and keyboard into gestures on the hidden desktop.
import * as api from "./api.js";
import {h, messageOf} from "./dom.js";
import {say} from "./words.js";

// A click waits this long for a second one, since the desktop keeps separate clicks apart.
const doubleClickMs = 250;
const dragPixels = 6, pixelsPerNotch = 100, maxNotches = 30;

/** @type {Record<string, string>} */
const keyNames = {
  Enter: "enter", Escape: "esc", Tab: "tab", Backspace: "backspace", Delete: "delete", Insert: "insert", Home: "home", End: "end",
  PageUp: "pageup", PageDown: "pagedown", ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right",
};

/** Returns nothing for a key that types, which arrives as text. @param {KeyboardEvent} event */
function chord(event) {
  const command = (event.ctrlKey || event.altKey || event.metaKey) && !event.getModifierState("AltGraph");
  const character = event.key === " " ? "space" : event.key.length === 1 ? event.key.toLowerCase() : undefined;
  const key = keyNames[event.key] ?? /^F([1-9]|1[0-2])$/.exec(event.key)?.[0].toLowerCase() ?? (command ? character : undefined);
  // Ctrl+V is left to the browser, so that it types the person's own clipboard.
  if (!key || event.isComposing || command && !event.altKey && !event.shiftKey && event.code === "KeyV") return undefined;
  return [(event.ctrlKey || event.metaKey) && "ctrl", event.altKey && "alt", event.shiftKey && "shift", key].flatMap((name) => name || []);
}

/**
 * Returns a layer to lay over the screen. It is a text area so that any layout, dead key or paste gives its text.
 * @param {string} id @param {HTMLCanvasElement} screen @param {HTMLElement} place for errors @param {() => void} leave
 */
export function takeover(id, screen, place, leave) {
  let sending = Promise.resolve(), wheel = {x: 0, y: 0};
  /** @type {Gesture | undefined} the last one that still waits its turn */
  let waiting;
  /** @type {{gesture: Gesture & {kind: "click"}, timer: number} | undefined} */
  let firstClick;
  /** @type {Point | undefined} */
  let pressedAt;

  /** Gestures go one at a time, in order. @param {Gesture} gesture */
  function enqueue(gesture) {
    if (waiting?.kind === "type" && gesture.kind === "type") {
      waiting.text += gesture.text;
      return;
    }
    waiting = gesture;
    sending = sending.then(async () => {
      if (waiting === gesture) waiting = undefined;
      place.textContent = await api.input(id, gesture).then(() => "", messageOf);
    });
  }

  function flush() {
    if (!firstClick) return;
    clearTimeout(firstClick.timer);
    enqueue(firstClick.gesture);
    firstClick = undefined;
  }

  /** @param {Gesture} gesture */
  function send(gesture) {
    flush();
    enqueue(gesture);
  }

  /** @param {MouseEvent} event @returns {Point} */
  function pointOf({clientX, clientY}) {
    const {left, top, width, height} = screen.getBoundingClientRect();
    const within = (/** @type {number} */ share, /** @type {number} */ size) => Math.min(size - 1, Math.max(0, Math.floor(share * size)));
    return {x: within((clientX - left) / width, screen.width), y: within((clientY - top) / height, screen.height)};
  }

  /** @param {Point} a @param {Point} b */
  const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y) > dragPixels;

  function typed() {
    if (layer.value) send({kind: "type", text: layer.value});
    layer.value = "";
  }

  const layer = h("textarea", {
    id: "desktop", className: "layer", hidden: true, spellcheck: false, autocomplete: "off", autocapitalize: "off",
    ariaLabel: say("The hidden desktop. Shift+Esc leaves it.", "Скрытый рабочий стол. Выход: Shift+Esc."),
    oncontextmenu: (event) => event.preventDefault(),
    onpointerdown(event) {
      pressedAt = pointOf(event);
      layer.setPointerCapture(event.pointerId);
    },
    onpointerup(event) {
      const at = pressedAt, to = pointOf(event), {button} = event;
      pressedAt = undefined;
      if (!at || button > 2) return;
      if (button === 0 && apart(at, to)) return send({kind: "drag", at, to});
      if (firstClick?.gesture.button === button && !apart(firstClick.gesture.at, at)) {
        firstClick.gesture.count++;
        return flush();
      }
      flush();
      firstClick = {gesture: {kind: "click", at, button, count: 1}, timer: setTimeout(flush, doubleClickMs)};
    },
    onwheel(event) {
      event.preventDefault();
      const notch = (/** @type {number} */ pixels) => Math.max(-maxNotches, Math.min(maxNotches, Math.trunc(pixels / pixelsPerNotch)));
      wheel = {x: wheel.x + event.deltaX, y: wheel.y + event.deltaY};
      const notches = {x: notch(wheel.x), y: notch(wheel.y)};
      wheel = {x: wheel.x % pixelsPerNotch, y: wheel.y % pixelsPerNotch};
      if (notches.x || notches.y) send({kind: "scroll", at: pointOf(event), notches});
    },
    onkeydown(event) {
      const keys = chord(event);
      if (!keys) return;
      event.preventDefault();
      if (keys.join() === "shift,esc") leave();
      else send({kind: "press", keys});
    },
    oninput: (event) => /** @type {InputEvent} */ (event).isComposing || typed(),
  });
  layer.addEventListener("compositionend", typed);

  return {
    layer,
    /** Resolves when all that the person did has reached the desktop. */
    drain() {
      flush();
      return sending;
    },
  };
}
