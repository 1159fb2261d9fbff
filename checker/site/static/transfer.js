// The download, and the way back from one. Neither needs Python.

import { unzipSync, zipSync } from "../vendor/libraries.js";
import { button, find, make } from "./dom.js";
import * as store from "./store.js";

const MOST_BYTES = 1_000_000; // In one uploaded file of work.
const WORK = /(?:^|\/)(exercises\/(?!__init__)\w+\.py|notes\/[\w-]+\.txt)$/;
const HIDDEN = /(^|\/)(\.|__MACOSX)/;
const DOCSTRING = /^"""[^]*?""" *\n+/;

let starter; // The files of a new workspace, once they have come.

export async function fetchStarter() {
  if (starter) return;
  const response = await fetch(new URL("workspace.zip", store.ROOT));
  starter = unzipSync(new Uint8Array(await response.arrayBuffer()));
}

export const hasNewWork = () => store.drafts()[0]?.time > (store.fact("downloaded") ?? 0);

export async function download() {
  // With no connection, the learner's own files are still worth having.
  await fetchStarter().catch(() => {});
  const modules = Object.entries(await store.savedFiles());
  const oldestFirst = store.drafts().reverse();
  // Drafts also hold notes, and the work on any exercise that this release has dropped.
  const texts = new Map([
    ...oldestFirst.map(({ path, lesson = "", text }) => [path, lesson + text]),
    ...modules.map(([id, source]) => [store.pathOf(id), source]),
  ]);
  const files = { ...starter };
  for (const [path, text] of texts) files[path] = new TextEncoder().encode(text);
  const href = URL.createObjectURL(new Blob([zipSync(files)], { type: "application/zip" }));
  Object.assign(make("a"), { href, download: starter ? "workspace.zip" : "exercises.zip" }).click();
  store.remember("downloaded", oldestFirst.at(-1)?.time ?? 0);
}

/** The work in a zip or a single file, as [path, bytes]. */
async function unpack(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  function filter({ name, originalSize }) {
    if (!WORK.test(name) || HIDDEN.test(name)) return false;
    if (originalSize > MOST_BYTES) throw new Error(`${name} is larger than 1 MB`);
    return true;
  }
  if (file.name.endsWith(".py")) {
    const name = `exercises/${file.name}`;
    return filter({ name, originalSize: file.size }) ? [[name, bytes]] : [];
  }
  return Object.entries(unzipSync(bytes, { filter })).map(([n, data]) => [n.match(WORK)[1], data]);
}

/** UTF-8 or, failing that, what an old Windows editor writes. */
function decoded(bytes) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/** A docstring is the lesson if it has the lesson's title. Any other is the learner's own. */
function lessonIn(source, exercise) {
  const title = exercise?.lesson.split("\n")[0];
  return (title && source.startsWith(title) && source.match(DOCSTRING)?.[0]) || "";
}

/** An upload fills only files that have no work here. The rest it keeps as other versions. */
async function upload(file) {
  const [loaded, same, kept, unknown] = [[], [], [], []];
  for (const [path, bytes] of await unpack(file)) {
    const exercise = Object.values(store.exercises).find(({ id }) => store.pathOf(id) === path);
    if (!exercise && path.endsWith(".py")) {
      unknown.push(path);
      continue;
    }
    const source = decoded(bytes).replace(/\r\n?/g, "\n");
    const lesson = lessonIn(source, exercise);
    const text = source.slice(lesson.length);
    const start = exercise?.code ?? "";
    const here = store.drafts(path)[0]?.text ?? start;
    if (text === start || exercise?.given) continue;
    const more = { lesson: lesson || exercise?.lesson, origin: `From ${file.name}` };
    if (text === here) same.push(path);
    else if (here === start) loaded.push(path);
    else kept.push({ path, text, more });
    if (text !== here) store.add(path, text, { ...more, older: here !== start });
  }

  const said = (words, paths) => paths.length && make("p", `${words}: ${paths.join(", ")}.`);
  const useAll = button("Use the uploaded versions", () => {
    for (const { path, text, more } of kept) store.add(path, text, more);
    useAll.replaceWith(make("p", "They are in use now. Yours are under “Other versions”."));
  });
  const parts = [
    said("Loaded", loaded),
    said("The same as here", same),
    said("These have different work here, which stays in use", kept.map(({ path }) => path)),
    kept.length && useAll,
    said("Left out, since this site has no such exercise", unknown),
  ].filter(Boolean);
  return parts.length ? parts : [`${file.name} has no work on these exercises.`];
}

export function startUpload() {
  const [input, report] = [find("#upload"), find("#uploaded")];
  input.onchange = async () => {
    const [file] = input.files;
    const refusal = (error) => [`${file.name} could not be read as a workspace: ${error.message}.`];
    report.replaceChildren(make("div.notice", await upload(file).catch(refusal)));
    input.value = "";
  };
}
