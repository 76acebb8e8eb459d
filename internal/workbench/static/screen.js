// @ts-check
// The picture on a job's page: the live desktop, or a frame of a step with its marks.
import * as api from "./api.js";
import {h} from "./dom.js";
import {say} from "./words.js";

const markColour = "#e5007d", retryMs = 300;

/** @param {CanvasRenderingContext2D} pen @param {Step} step */
function mark(pen, {at, to, box}) {
  Object.assign(pen, {strokeStyle: markColour, lineWidth: 3});
  if (box) pen.strokeRect(box[0] - 4, box[1] - 4, box[2] - box[0] + 8, box[3] - box[1] + 8);
  if (!at) return;
  for (const radius of box ? [2] : [2, 18]) {
    pen.beginPath();
    pen.arc(at.x, at.y, radius, 0, 2 * Math.PI);
    pen.stroke();
  }
  if (to) pen.stroke(new Path2D(`M${at.x} ${at.y}L${to.x} ${to.y}`));
}

/** @param {string} id @param {AbortSignal} signal */
export function screenView(id, signal) {
  const canvas = h("canvas", {id: "screen", hidden: true, role: "img", ariaLabel: say("The application's screen", "Экран приложения")});
  /** Aborted when another picture is asked for, so that a late one is not drawn over it. */
  let showing = new AbortController(), watching = false;

  function next() {
    showing.abort();
    showing = new AbortController();
    return AbortSignal.any([signal, showing.signal]);
  }

  /** @param {Response} response @param {AbortSignal} wanted @param {Step} [step] */
  async function draw(response, wanted, step) {
    const picture = await createImageBitmap(await response.blob()), pen = canvas.getContext("2d");
    if (pen && !wanted.aborted) {
      Object.assign(canvas, {width: picture.width, height: picture.height, hidden: false});
      pen.drawImage(picture, 0, 0);
      if (step) mark(pen, step);
    }
    picture.close();
  }

  /** @param {AbortSignal} wanted */
  async function watch(wanted) {
    let unlike = "";
    while (!wanted.aborted) {
      try {
        // A tab that nobody sees costs the server nothing.
        if (!document.hidden) {
          const response = await api.call(`${api.jobPath(id)}/screen?${new URLSearchParams({unlike})}`, {signal: wanted});
          if (response.status === 200) await draw(response, wanted);
          unlike = response.headers.get("ETag") ?? unlike;
        }
      } catch {
        // The desktop has closed, or the connection has broken. The job's own stream says which.
        await new Promise((resolve) => setTimeout(resolve, retryMs));
      }
      await new Promise((resolve) => setTimeout(resolve, document.hidden ? retryMs : 100));
    }
  }

  return {
    canvas,
    /** Starts or ends the live picture. The last one stays. @param {boolean} on */
    live(on) {
      if (on === watching) return;
      const wanted = next();
      if (watching = on) void watch(wanted);
    },
    /** @param {string} frame @param {Step} [step] whose target is marked */
    async still(frame, step) {
      const wanted = next();
      watching = false;
      try {
        await draw(await api.call(api.filePath(id, frame), {signal: wanted}), wanted, step);
      } catch {
        // Another frame must not stand for this one.
        if (!wanted.aborted) canvas.hidden = true;
      }
    },
  };
}
