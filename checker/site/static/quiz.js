// The quiz panel. A question is known by its seed, so Python has nothing to remember.

import { find, listing, make } from "./dom.js";
import { stateOf } from "./progress.js";
import { exercises } from "./store.js";
import { table } from "./verdict.js";

export function quiz({ exercise, ask }) {
  if (!find("#quiz")) return;
  const [shown, form, input, said] = ["#question", "#quiz form", "#typed", "#said"].map(find);
  let asked;

  async function draw(id) {
    asked = { id, seed: Math.floor(Math.random() * 2 ** 31) };
    form.hidden = true;
    said.replaceChildren();
    shown.replaceChildren("Loading...");
    const { text, tables, question, problem } = await ask("quiz", asked);
    if (!question) return shown.replaceChildren(problem ?? "Stopped.");
    shown.replaceChildren(make("p", text), make("div.inputs", tables.map(table)));
    form.querySelector("label").textContent = question;
    form.hidden = input.readOnly = false;
    input.value = "";
    input.focus();
  }

  form.onsubmit = async (event) => {
    event.preventDefault();
    if (input.readOnly) return;
    const { again, right, reply, working, problem } = await ask("quiz", { ...asked, typed: input.value });
    if (!reply) return said.replaceChildren(make("p", again ?? problem ?? "Stopped."));
    input.readOnly = true;
    said.replaceChildren(make(right ? "p.good" : "p.problem", reply), working && listing(working));
  };
  find("#ask-this").hidden = !exercise.hasQuiz;
  find("#ask-this").onclick = () => draw(exercise.id);
  find("#ask-passed").onclick = () => {
    const passed = Object.values(exercises).filter((e) => e.hasQuiz && stateOf(e.id) === "passed");
    if (passed.length) return draw(passed[Math.floor(Math.random() * passed.length)].id);
    said.replaceChildren(make("p", "You have not yet passed an exercise that has a question."));
  };
}
