// The reader's choices. Every control with the same `data-setting` shows the same value.
// A tab keeps them when it is reloaded.

import { write } from "./format.js";
import { recall, remember } from "./memory.js";

const ARROWS = { ArrowUp: 1, ArrowDown: -1 };
export const settings = {};
const listeners = [];
const inputs = [...document.querySelectorAll("[data-setting]")];
const all = (selector) => document.querySelectorAll(selector);

function read(input) {
  if (input.matches("select")) return input.value;
  return Number(input.type === "checkbox" ? input.checked : input.value);
}

/** Call `listener` once after each change to any of these settings. */
export function watch(names, listener) {
  listeners.push({ names, listener });
}

export function change(values) {
  const changed = Object.keys(values).filter((name) => settings[name] !== values[name]);
  Object.assign(settings, values);
  remember(location.pathname, JSON.stringify(settings));
  Object.keys(values).forEach(display);
  for (const { names, listener } of listeners) {
    if (names.some((name) => changed.includes(name))) listener();
  }
}

function display(name) {
  const value = settings[name];
  for (const input of all(`[data-setting="${name}"]`)) {
    if (input.type === "checkbox") input.checked = value;
    else if (input.value === "" || read(input) !== value) input.value = value;
    refuse(input, "");
  }
  for (const echo of all(`[data-echo="${name}"]`)) write(echo, String(value).replace(/^-/, "−"));
  for (const part of all(`[data-if="${name}"]`)) part.hidden = !value;
}

function accepts({ type, min, max, step }, value) {
  if (type !== "number") return true;
  return value >= Number(min) && value <= Number(max) && (step !== "1" || Number.isInteger(value));
}

function refuse(input, message) {
  const place = input.closest(".field, .selection")?.querySelector(".refusal");
  if (place) write(place, message);
}

function enter(input) {
  const { min, max, step, value, dataset } = input;
  if (value !== "" && accepts(input, read(input))) return change({ [dataset.setting]: read(input) });
  // A refused number must not stay in the field as though it were in use.
  input.value = settings[dataset.setting];
  const wanted = `${step === "1" ? "a whole number" : "a number"} from ${min} to ${max}`;
  refuse(input, `${value || "That"} is not ${wanted}. It is still ${input.value}.`);
}

/** A browser's own arrow keys add 1 to a field that takes any number. */
function nudge(input, direction) {
  const { by } = input.dataset;
  const next = by ? read(input) + direction * by : read(input) * 10 ** direction;
  input.value = Math.min(Math.max(Number(next.toPrecision(12)), input.min), input.max);
  enter(input);
}

for (const input of inputs) {
  // A typed number counts once it is whole: "0.9" is not "0" and then "0.9".
  input.addEventListener(input.type === "number" ? "change" : "input", () => enter(input));
  input.addEventListener("keydown", (event) => {
    if (input.step !== "any" || !(event.key in ARROWS)) return;
    event.preventDefault();
    nudge(input, ARROWS[event.key]);
  });
}

const valuesOf = (controls) =>
  Object.fromEntries(controls.map((c) => [c.dataset.setting, read(c)]));

for (const form of document.forms) {
  const defaults = valuesOf(inputs.filter((input) => input.form === form));
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("reset", (event) => {
    event.preventDefault();
    change(defaults);
  });
}

const stored = JSON.parse(recall(location.pathname)) ?? {};
change({ ...valuesOf(inputs), ...stored });
