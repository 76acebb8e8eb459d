// @ts-check
import {lang, say} from "./words.js";

/** The server has answered, and said no. */
export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {string} path @param {RequestInit} [options] */
export async function call(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error(say("The server does not answer.", "Сервер не отвечает."));
  });
  if (response.status === 401 && path.startsWith("api/")) dispatchEvent(new Event("signedout"));
  if (!response.ok) throw new Refusal(response.status, (await response.text()).trim());
  return response;
}

/** @template T @param {string} path @returns {Promise<T>} */
async function get(path) {
  return (await call(path)).json();
}

/** @param {string} path @param {object} body */
function post(path, body) {
  return call(path, {method: "POST", headers: {"Content-Type": "application/json"}, body: JSON.stringify(body)});
}

/** @param {string} id */
export const jobPath = (id) => `api/jobs/${encodeURIComponent(id)}`;

/** The first part of a name is its case's number. @param {string} id @param {string} name */
export const filePath = (id, name) => `${jobPath(id)}/files/${name.split("/").map(encodeURIComponent).join("/")}`;

/** @returns {Promise<Profile>} */
export const profile = () => get("api/me");

/** @returns {Promise<string[]>} */
export const problems = () => get("api/problems");

/** @returns {Promise<Scenario[]>} */
export const scenarios = () => get("api/scenarios");

/** @param {string} id @returns {Promise<Job>} */
export const job = (id) => get(jobPath(id));

/** @param {string[]} kinds @param {string} [before] @returns {Promise<{jobs: Job[], more: boolean}>} */
export const jobs = (kinds, before = "") => get(`api/jobs?${new URLSearchParams([["before", before], ...kinds.map((kind) => ["kind", kind])])}`);

/** @param {string} id @param {number} number @returns {Promise<Summary>} */
export const summary = (id, number) => get(filePath(id, `${number}/summary.json`));

/** @param {string} id @param {number} number @returns {Promise<Finding[]>} */
export const findings = (id, number) => get(filePath(id, `${number}/findings.json`));

/** Queues a job and opens its page. @param {JobRequest} request */
export async function start(request) {
  /** @type {Job} */
  const started = await (await post("api/jobs", {...request, lang})).json();
  location.hash = `#/runs/${started.job_id}`;
}

/** @param {string} id */
export const stop = (id) => post(`${jobPath(id)}/stop`, {});

/** @param {string} id @param {{id: number, text?: string, allow?: boolean}} reply */
export const answer = (id, reply) => post(`${jobPath(id)}/answer`, reply);

/** @param {string} id @param {boolean} held */
export const hold = (id, held) => post(`${jobPath(id)}/hold`, {held});

/** @param {string} id @param {Gesture} gesture */
export const input = (id, gesture) => post(`${jobPath(id)}/input`, gesture);

/** @param {string} id @param {string} caseID @param {string} path */
export const accept = (id, caseID, path) => post(`${jobPath(id)}/accept`, {case: caseID, path});
