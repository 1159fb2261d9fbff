// The reader's choices. Every control with the same `data-setting` shows the same value.

import { write } from "./format.js";

export const settings = {};
const listeners = [];
const inputs = [...document.querySelectorAll("[data-setting]")];
const all = (selector) => document.querySelectorAll(selector);
const read = (input) => Number(input.type === "checkbox" ? input.checked : input.value);

/** Call `listener` once after each change to any of these settings. */
export function watch(names, listener) {
  listeners.push({ names, listener });
}

export function change(values) {
  const changed = Object.keys(values).filter((name) => settings[name] !== values[name]);
  Object.assign(settings, values);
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
  }
  for (const echo of all(`[data-echo="${name}"]`)) write(echo, String(value).replace(/^-/, "−"));
  for (const part of all(`[data-if="${name}"]`)) part.hidden = !value;
}

for (const input of inputs) {
  // A typed number counts once it is whole: "0.9" is not "0" and then "0.9".
  input.addEventListener(input.type === "number" ? "change" : "input", () => {
    if (input.reportValidity()) change({ [input.dataset.setting]: read(input) });
  });
  // A refused number must not stay on the page as though it were in use.
  input.addEventListener("blur", () => {
    if (!input.validity.valid) input.value = settings[input.dataset.setting];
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

change(valuesOf(inputs));
