// The Check button: a verdict first, then the search for the line.

import { find, link, make } from "./dom.js";
import { record } from "./progress.js";
import * as store from "./store.js";
import { details, headline } from "./verdict.js";

export function startCheck({ exercise, editor, ask, signal }) {
  const [title, box] = [find("#headline"), find("#verdict")];
  let latest = null; // The files of the last check.
  const isOutdated = () => JSON.stringify(latest) !== JSON.stringify(store.currentFiles());

  function say(text, kind = "") {
    title.textContent = text;
    title.className = kind;
  }

  function showOutdated() {
    const changed = Boolean(latest) && isOutdated();
    for (const part of [title, box]) part.toggleAttribute("data-outdated", changed);
  }

  function show(result, isSearching) {
    box.replaceChildren(...details(result, editor, isSearching));
    const [first] = result.failures;
    editor.mark(first?.file === `${exercise.id}.py` && !isOutdated() ? first.line : null);
    if (result.status !== "passed") return;
    const next = find("a[rel=next]");
    const onwards = Object.assign(link(next.textContent, next.href), { className: "button" });
    box.append(make("p", onwards), make("p.quiet", "To keep a copy of your work, press Download."));
  }

  async function check() {
    if (title.className === "checking" && !isOutdated()) return;
    const files = (latest = store.currentFiles());
    const isWanted = () => files === latest && !signal.aborted;
    say("Checking...", "checking");
    box.replaceChildren();
    editor.mark(null);
    showOutdated();

    const { result, problem } = await ask("check", { files });
    if (result) record(result, files);
    if (!isWanted()) return;
    if (!result) return say(problem ?? "Stopped.");
    const isSearching = exercise.mayLocate && result.status === "failed";
    say(headline(result), result.status);
    show(result, isSearching);
    title.scrollIntoView({ block: "nearest" });
    if (!isSearching) return;

    const located = await ask("locate", { files });
    if (isWanted()) show(located.result ?? result, false);
  }

  function checkAtKeys(event) {
    if (!(event.ctrlKey || event.metaKey) || !["Enter", "s"].includes(event.key)) return;
    event.preventDefault();
    check();
  }

  find("#check").onclick = check;
  find("#editor").addEventListener("keydown", checkAtKeys);
  store.events.addEventListener("change", showOutdated, { signal });
}
