// The learner's file: its editor, saving, reset, and its other versions.

import { button, find, listing, make, notify } from "./dom.js";
import { Editor } from "./editor.js";
import * as store from "./store.js";

/** Returns the editor. */
export function startWork(exercise, signal) {
  const { id, lesson, code: stub, given } = exercise;
  const path = store.pathOf(id);
  const editor = new Editor(find("#editor"), store.codeOf(id), {
    label: `The code of ${id}`,
    linesAbove: lesson.split("\n").length - 1,
    onEdit: given ? null : save,
  });
  signal.addEventListener("abort", () => editor.view.destroy());
  if (given) {
    find("#saved").textContent = "This one is given. Later exercises import it.";
    return editor;
  }

  function save(text) {
    find("#notice").replaceChildren(); // It was about the text before this edit.
    store.save(path, text, { lesson, stub });
  }

  function replace(text, message) {
    const before = editor.text;
    store.add(path, text, { lesson, stub });
    editor.load(text);
    const undo = button("Undo", () => replace(before, "That is undone."));
    notify(`${message} `, undo);
    undo.focus();
  }

  let listed;
  function listVersions() {
    const texts = new Set([store.codeOf(id), stub]);
    const others = store.drafts(path).filter(({ text }) => !texts.has(text) && texts.add(text));
    const times = others.map(({ time }) => time).join();
    if (times === listed) return; // A version that is being read stays open.
    listed = times;
    const named = others.map((d) => [d.origin ?? new Date(d.time).toLocaleString(), d.text]);
    const rows = [...named, ["The starting code", stub]].map(([name, text]) => {
      const use = button("Use this version", () => replace(text, "That version is in the editor."));
      return make("details", make("summary", name), listing(text), use);
    });
    find("#versions > div").replaceChildren(...rows);
  }

  function showStore() {
    const state = store.isSaved() ? "Saved in this browser" : "Saving...";
    find("#saved").textContent = store.problem ? "Not saved" : store.drafts(path).length ? state : "";
    listVersions();
  }

  function followOtherTab() {
    if (store.codeOf(id) === editor.text) return;
    const isKept = store.drafts(path).some(({ text }) => text === editor.text);
    editor.load(store.codeOf(id));
    notify("Another tab has changed this file.", isKept && " What was here is under “Other versions”.");
  }

  find("#reset").onclick = () => replace(stub, "The starting code is back.");
  store.events.addEventListener("change", showStore, { signal });
  store.events.addEventListener("elsewhere", followOtherTab, { signal });
  showStore();
  if ((store.drafts(path)[0]?.stub ?? stub) !== stub) {
    notify("The starting code has changed since you wrote this. The new one is under “Other versions”.");
  }
  return editor;
}

/** Saves a text box as a file of the workspace. */
export function keep(box, path, signal) {
  const load = () => {
    const text = store.drafts(path)[0]?.text ?? "";
    if (box.value !== text) box.value = text;
  };
  box.oninput = () => store.save(path, box.value);
  store.events.addEventListener("elsewhere", load, { signal });
  load();
}
