// Starts a page. A link to another one swaps only the content, so that Python keeps running.

import { startCheck } from "./check.js";
import { find } from "./dom.js";
import { Engine } from "./engine.js";
import { PANELS } from "./panels.js";
import { showProgress } from "./progress.js";
import * as store from "./store.js";
import { download, fetchStarter, hasNewWork, startUpload } from "./transfer.js";
import { startWork } from "./work.js";

let python = { state: "loading", text: "Loading Python..." };
let waiting = 0; // Requests that Python has not answered.
let leaving; // Aborted when this page's content is replaced.
let shown = location.pathname;
const scrolls = new Map();

const engine = new Engine((status) => {
  python = status;
  showPython();
  if (status.state !== "loading") fetchStarter().catch(() => {}); // A download tries again.
});

function showPython() {
  document.body.dataset.python = python.state;
  if (!find("#python")) return;
  find("#python").textContent = python.state === "ready" ? "" : python.text;
  find("#stop").hidden = !waiting;
}

function showStore() {
  if (find("#warning").textContent !== store.problem) find("#warning").textContent = store.problem;
  find("#reminder").hidden = !hasNewWork();
  showProgress();
}

function startExercise(exercise, signal) {
  async function ask(name, request) {
    waiting += 1;
    showPython();
    const answer = await engine.ask(name, { id: exercise.id, files: store.currentFiles(), ...request });
    waiting -= 1;
    showPython();
    return answer;
  }
  const page = { exercise, editor: startWork(exercise, signal), ask, signal };
  for (const start of [startCheck, ...PANELS]) start(page);
  find("#stop").onclick = () => {
    engine.stop();
    find("#check").focus();
  };
}

function startPage() {
  leaving = new AbortController();
  const { id } = find("main").dataset;
  if (id) startExercise(store.exercises[id], leaving.signal);
  else startUpload();
  for (const entry of document.querySelectorAll("[data-exercise]")) {
    entry.ariaCurrent = entry.dataset.exercise === id ? "page" : null;
  }
  showPython();
  showStore();
}

/** Shows the page that the address now names. */
async function swap(isBack) {
  const path = location.pathname;
  if (path === shown) return;
  const response = await fetch(path).catch(() => null);
  const text = response?.ok ? await response.text() : "";
  if (path !== location.pathname) return;
  const page = new DOMParser().parseFromString(text, "text/html");
  // A page of another release needs that release's scripts and Python.
  if (page.body.dataset.release !== document.body.dataset.release) return location.reload();
  scrolls.set(shown, scrollY);
  shown = path;
  leaving.abort();
  document.title = page.title;
  find("main").replaceWith(page.querySelector("main"));
  startPage();
  find("main").focus({ preventScroll: true });
  scrollTo(0, isBack ? (scrolls.get(path) ?? 0) : 0);
}

function follow(event) {
  const link = event.target.closest("a[href]");
  if (link || !event.target.closest("#menu")) find("#menu").open = false;
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  const panel = link.pathname === location.pathname && document.getElementById(link.hash.slice(1));
  if (panel instanceof HTMLDetailsElement) panel.open = true;
  const pages = ["index", ...Object.keys(store.exercises)];
  if (!pages.some((name) => link.href === new URL(`${name}.html`, store.ROOT).href)) return;
  event.preventDefault();
  if (link.href !== location.href) history.pushState(null, "", link.href);
  swap(false);
}

document.body.classList.add("running");
document.addEventListener("click", follow);
addEventListener("popstate", () => swap(true));
store.events.addEventListener("change", showStore);
find("#download").onclick = download;
find("#menu").onkeydown = (event) => {
  if (event.key !== "Escape") return;
  find("#menu").open = false;
  find("#menu summary").focus();
};
startPage();
