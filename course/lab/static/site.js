// On the site, this answers the addresses of `kata lab`'s server with the Python in this browser.
//
// That Python does one thing at a time, so questions take turns. It can be interrupted only by
// starting it again, so this page keeps the verdicts, and sends them with each question.

import { Engine } from "../../static/engine.js";
import { savedFiles } from "../../static/store.js";

const CHECKING = "Checking your code…";
const FIRST_WAIT_MS = 250;
const GRACE_MS = 2000; // A call that is interrupted has this long to end, which saves a restart.

let python = { state: "loading", text: "Loading Python…" };
const engine = new Engine((status) => (python = status));
const jobs = new Map(); // The latest question of each panel.
let queue = Promise.resolve();
let checked = null; // The saved files, their verdicts, and each menu entry's badges.
let checking = null;
let seen = ""; // The files of the latest check, even if it failed.
let news = "";

export async function post(path, values) {
  const [first, name, , ticket] = path.split("/");
  if (first === "stop") return cancel(name);
  if (name === "sources") return sources(first);
  if (jobs.get(name)?.ticket !== ticket) start(name, ticket, { mode: first, panel: name, values });
  const job = jobs.get(name);
  return (await within(FIRST_WAIT_MS, job.answer)) ?? { progress: progress(job) };
}

function within(ms, promise) {
  return Promise.race([promise, new Promise((resolve) => setTimeout(resolve, ms))]);
}

/** Ask Python after all who asked before. A `job` gives up its turn to a check of new code. */
function ask(request, job = {}) {
  return (queue = queue.then(async () => {
    if (job.ticket && (job.cancelled || news === CHECKING)) return { stopped: true };
    job.running = request;
    const answer = await engine.ask("lab", request);
    job.running = null;
    return answer;
  }));
}

function start(name, ticket, question) {
  cancel(name);
  const job = { ticket, started: performance.now() };
  job.answer = finish(job, question);
  jobs.set(name, job);
}

/** Long work pauses now and then, so that the other panels get their turns. */
async function finish(job, question) {
  while (!job.cancelled) {
    await checking;
    const answer = await ask({ files: checked.files, results: checked.results, ...question }, job);
    if (!answer.paused && !answer.stopped) return answer;
    job.stage = answer.paused;
  }
  return { problem: "Stopped." };
}

function cancel(name) {
  const job = jobs.get(name) ?? {};
  jobs.delete(name);
  job.cancelled = true;
  interrupt(job);
  return {};
}

/** End the job's present turn. Unless it is cancelled, it takes another. */
function interrupt(job) {
  const turn = job.running;
  if (turn) setTimeout(() => job.running === turn && engine.stop(), GRACE_MS);
}

function progress({ stage, running, started }) {
  if (python.state === "loading") return python.text;
  const activity = stage ?? (running ? "Working" : "Waiting for other work to end");
  return `${activity}: ${((performance.now() - started) / 1000).toFixed(1)} s so far.`;
}

/** Whose code each panel would use. Work that is saved in another tab is noticed here. */
async function sources(mode) {
  if (!checked || !document.hidden) checking ??= check().finally(() => (checking = null));
  await within(FIRST_WAIT_MS, checking);
  if (checked) return { news, panels: checked.panels[mode] };
  if (python.state === "failed") return { problem: `${python.text} To do that, reload the page.` };
  return { problem: python.state === "ready" ? news : python.text };
}

async function check() {
  const files = await savedFiles();
  if (JSON.stringify(files) === seen) return;
  seen = JSON.stringify(files);
  news = CHECKING;
  jobs.forEach(interrupt); // One of them may be in the endless loop that this save has fixed.
  const results = [];
  let trouble = "";
  // One at a time, so that code which crashes Python costs only its own verdict.
  for (const id of (await ask({ files, results })).unchecked ?? []) {
    const { result, problem } = await ask({ files, check: id });
    if (result) results.push(result);
    else trouble = `Your ${id} could not be checked, so it is not used. ${problem}`;
  }
  const { panels, problem } = await ask({ files, results });
  if (panels) checked = { files, results, panels };
  news = problem ?? trouble;
}
