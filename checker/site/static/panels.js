// The small panels of an exercise's page. Each is a function of the page, listed at the end.

import { button, find, make } from "./dom.js";
import { Editor } from "./editor.js";
import { stateOf } from "./progress.js";
import { quiz } from "./quiz.js";
import * as store from "./store.js";
import { keep } from "./work.js";

const DIVIDER = "-- the example starts here --";

async function fill(output, asking, shorten = (text) => text) {
  output.textContent = "Running...";
  const answer = await asking;
  const text = answer.stopped ? "Stopped." : (answer.problem ?? answer.text ?? answer.output);
  output.textContent = shorten(text) || "It printed nothing.";
}

/** An example may use names from those above it, so they run first, and their output is cut. */
function examples({ ask }) {
  for (const section of document.querySelectorAll(".examples")) {
    const above = [];
    for (const block of section.querySelectorAll("code.language-pycon")) {
      const typed = block.textContent.split("\n").filter((line) => /^(>>>|\.\.\.)( |$)/.test(line));
      const lines = typed.map((line) => line.slice(">>> ".length));
      const source = [...above, `print("${DIVIDER}")`, ...lines].join("\n");
      above.push(...lines);
      const output = Object.assign(make("pre.output"), { role: "status" });
      const lastPart = (text) => text.split(`${DIVIDER}\n`).at(-1);
      const run = button("Run with my code", () => fill(output, ask("run", { source }), lastPart));
      block.parentElement.after(make("div.run", run, output));
    }
  }
}

function calls({ exercise, ask, signal }) {
  const box = find("#calls");
  const run = () => fill(find("#try .output"), ask("run", { source: box.value }));
  keep(box, `notes/${exercise.id}-calls.txt`, signal);
  find("#try button").onclick = run;
  box.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) run();
  };
}

function predictions({ exercise, signal }) {
  if (find("#guesses")) keep(find("#guesses"), `notes/${exercise.id}-predictions.txt`, signal);
}

function hints({ exercise }) {
  const name = `hints ${exercise.id}`;
  const all = [...document.querySelectorAll("#hints details")];
  function show() {
    const seen = store.fact(name) ?? 0;
    all.forEach((hint, index) => (hint.hidden = index > seen));
  }
  all.forEach((hint, index) => {
    hint.open = index < store.fact(name);
    hint.ontoggle = () => {
      if (index >= (store.fact(name) ?? 0)) store.remember(name, index + 1);
      show();
    };
  });
  show();
}

function picture({ ask }) {
  if (!find("#picture")) return;
  find("#picture button").onclick = () => fill(find("#picture .output"), ask("show"));
}

function reference({ exercise, editor, signal }) {
  if (!find("#compare")) return;
  const warn = () => (find("#too-soon").hidden = stateOf(exercise.id) === "passed");
  store.events.addEventListener("change", warn, { signal });
  warn();
  find("#compare > button").onclick = () => {
    const dialog = find("#compare dialog");
    dialog.showModal();
    const { linesAbove } = editor;
    const yours = new Editor(find("#yours"), editor.text, { label: "Your code", linesAbove });
    dialog.onclose = () => yours.view.destroy();
  };
}

export const PANELS = [examples, calls, predictions, hints, picture, quiz, reference];
