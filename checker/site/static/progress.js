// Which exercises have passed. A verdict counts only for the checks and code that it was given for.

import { find, make } from "./dom.js";
import * as store from "./store.js";

const WORDS = { passed: "passed", stale: "check again", begun: "begun", new: "" };

const codeIn = (files, id) => files[id].slice(store.exercises[id].lesson.length);

export function record(result, files) {
  const ids = [result.id, ...result.imports].filter((id) => id in store.exercises);
  store.remember(`verdict ${result.id}`, {
    status: result.status,
    checks: store.exercises[result.id].checks,
    code: Object.fromEntries(ids.map((id) => [id, codeIn(files, id)])),
  });
}

export function stateOf(id) {
  const { checks, code, given } = store.exercises[id];
  const verdict = store.fact(`verdict ${id}`);
  if (given) return "new";
  if (verdict?.status !== "passed") return store.codeOf(id) === code ? "new" : "begun";
  const isSame = ([other, text]) => other in store.exercises && store.codeOf(other) === text;
  return verdict.checks === checks && Object.entries(verdict.code).every(isSame) ? "passed" : "stale";
}

export function showProgress() {
  const all = Object.values(store.exercises);
  const states = Object.fromEntries(all.map(({ id }) => [id, stateOf(id)]));
  for (const entry of document.querySelectorAll("[data-exercise]")) {
    entry.dataset.state = states[entry.dataset.exercise];
    entry.querySelector(".state").textContent = WORDS[entry.dataset.state];
  }
  const counted = all.filter((exercise) => exercise.counts);
  const passed = counted.filter(({ id }) => states[id] === "passed");
  const tracks = all.filter(({ counts, given }) => !counts && !given);
  const inTracks = tracks.filter(({ id }) => states[id] === "passed");
  const beside = tracks.length ? `, tracks ${inTracks.length} of ${tracks.length}` : "";
  find("#progress").replaceChildren(`${passed.length} of ${counted.length} passed`, make("span", beside));

  // An exercise that may be skipped counts as skipped once a later one has been begun.
  const isSkipped = ({ maySkip }, place) =>
    maySkip && counted.slice(place + 1).some(({ id }) => states[id] !== "new");
  const left = counted.filter((e, place) => states[e.id] !== "passed" && !isSkipped(e, place));
  if (find("#ending")) find("#ending").hidden = left.length > 0;

  const next = [...left, ...tracks, ...counted].find(({ id }) => states[id] !== "passed");
  if (next && find("#continue") && store.drafts().length) {
    find("#continue").href = `${next.id}.html`;
    find("#continue").textContent = `Go on with ${next.id.split("_")[0]}`;
  }
}
