// A result, laid out for a page. checker/terminal/render.py lays out the same for a terminal.

import { button, link, listing, make } from "./dom.js";
import { exercises } from "./store.js";

const MOST_PRINTED = 12;

export function headline(result) {
  if (result.status === "passed") return "Passed.";
  if (result.status === "blocked") return `First fix ${result.blocked_by[0]}, which this one imports.`;
  const [failure] = result.failures;
  if (failure) return `Not yet: fix ${failure.cause || failure.function || "the error"}.`;
  return `Still to write: ${result.todo.join(", ")}.`;
}

export function details(result, editor, isSearching) {
  const { id, status, failures, passed, todo, notes, blocked_by } = result;
  const earlier = Object.keys(exercises).filter(
    (other) => other !== id && (blocked_by.includes(other) || todo.join().includes(`${other}.py`)),
  );
  return [
    ...earlier.map((other) => make("p", link(`Go to ${other}`, `${other}.html`))),
    ...failures.map((each, index) => {
      const parts = failure(each, id, editor, isSearching);
      if (index === 0) return make("section.failure", parts);
      return make("details.failure", make("summary", `Also failing: ${each.function}`), parts);
    }),
    status !== "passed" && passed.length && make("p.good", `These pass: ${passed.join(", ")}.`),
    failures.length && todo.length && make("p.quiet", `Still to write: ${todo.join(", ")}.`),
    ...notes.map((note) => make("p", make("strong", "Note: "), note)),
  ].filter(Boolean);
}

/** What is wrong and where to look come first, since the case may be long. */
function failure(found, id, editor, isSearching) {
  const later = found.mistakes.slice(1).join(", ");
  return [
    found.call && make("p", make("span.quiet", "Called "), make("code", found.call)),
    make("p.problem", found.problem),
    found.advice && make("p.advice", found.mistake && make("strong", `${found.mistake}: `), found.advice),
    later && make("p", `There is more after this: ${later}.`),
    make("p", "Look in ", place(found, id, editor)),
    found.source && listing(found.source),
    isSearching ? make("p.searching", "Searching for the line that is wrong...") : search(found),
    found.comparison && table(found.comparison),
    found.working && listing(found.working),
    found.inputs.length && make("div.inputs", found.inputs.map(table)),
    found.printed && make("div", make("p.quiet", "It printed"), listing(firstLines(found.printed))),
  ];
}

function place({ file, line }, id, editor) {
  const module = file.replace(/\.py$/, "");
  const text = line ? `${file}, line ${line}` : file;
  if (module === id && line) return button(text, () => editor.goTo(line));
  return module !== id && module in exercises ? link(text, `${module}.html`) : text;
}

/** The edit gives the answer away, so it stays folded until the learner asks. */
function search({ fix, clue }) {
  if (!fix) return clue && make("p.quiet", clue);
  const lines = (kind, sign, text) => text.split("\n").map((line) => make(kind, `${sign} ${line}\n`));
  return make(
    "details.edit",
    make("summary", "One small edit here passes every check. Show it"),
    make("p.quiet", `From line ${fix.line} of ${fix.file}:`),
    listing([...lines("del", "-", fix.before), ...(fix.after ? lines("ins", "+", fix.after) : [])]),
  );
}

export function table({ title, columns, rows, marked, note }) {
  const row = (cells, index) => {
    const isWrong = marked.includes(index);
    const texts = marked.length ? [...cells, isWrong ? "← wrong" : ""] : cells;
    return make(isWrong ? "tr.problem" : "tr", texts.map((text) => make("td", text)));
  };
  const head = columns.some(Boolean) && make("tr", columns.map((text) => make("th", text)));
  const grid = make("table", title && make("caption", title), head, rows.map(row));
  return make("div.table", grid, note && make("p.quiet", note));
}

function firstLines(text) {
  const lines = text.trimEnd().split("\n");
  if (lines.length <= MOST_PRINTED) return lines.join("\n");
  return [...lines.slice(0, MOST_PRINTED), "(the rest is left out)"].join("\n");
}
