// The learner's work, in IndexedDB. docs/formats.md describes the stored form.
//
// A tab writes only to drafts that it began itself, and a file is its newest draft. So nothing
// overwrites another tab's work, or what was there before a reset or an upload.

const FORMAT = 1;
const LINE = 80; // Characters.
export const ROOT = new URL("..", import.meta.url);
const NAME = `bellman-katas ${ROOT.pathname}`;

/** Sends "change" when anything is stored, and "elsewhere" first if another tab did it. */
export const events = new EventTarget();
export const exercises = await (await fetch(new URL("course.json", ROOT), { cache: "no-cache" })).json();
export const pathOf = (id) => `exercises/${id}.py`;
export let problem = "";

const tables = { drafts: new Map(), facts: new Map() };
const unsaved = new Map(); // Each record that is not yet on disk, with the name of its table.
const begun = new Map(); // By path, the id of the draft that this tab is writing.
const otherTabs = new BroadcastChannel(NAME);
let database;

const announce = (name) => events.dispatchEvent(new Event(name));
const finished = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

function fail(error) {
  const causes = {
    QuotaExceededError: "this browser's storage is full",
    VersionError: "it was stored by a newer release of this site",
  };
  const cause = causes[error?.name] ?? "this browser does not let the site store it";
  problem = `Your work is not being saved, because ${cause}. Press Download before you leave.`;
  announce("change");
}

/** Reads what is stored. What this tab has yet to save stays as it is. */
async function load() {
  for (const [name, table] of Object.entries(tables)) {
    for (const record of await finished(database.transaction(name).objectStore(name).getAll())) {
      if (!(table.get(record.id)?.time >= record.time)) table.set(record.id, record);
    }
  }
}

/** Each write takes along those that failed before it. */
function put(name, record) {
  unsaved.delete(tables[name].get(record.id));
  unsaved.set(record, name);
  tables[name].set(record.id, record);
  announce("change");
  if (!database) return;
  const records = [...unsaved];
  try {
    const writing = database.transaction(Object.keys(tables), "readwrite");
    for (const [each, table] of records) writing.objectStore(table).put(each);
    writing.onabort = () => fail(writing.error);
    writing.oncomplete = () => {
      for (const [each] of records) unsaved.delete(each);
      problem = "";
      otherTabs.postMessage("stored");
      announce("change");
    };
    writing.commit();
  } catch (error) {
    fail(error);
  }
}

async function catchUp() {
  if (database) await load().catch(fail);
  announce("elsewhere");
  announce("change");
}

/** The drafts of one file, or of all, with the newest first. */
export function drafts(path) {
  const found = [...tables.drafts.values()].filter((draft) => !path || draft.path === path);
  return found.sort((a, b) => b.time - a.time || a.id.localeCompare(b.id));
}

/** Keeps this text as a draft of its own. One that is `older` leaves the file as it is. */
export function add(path, text, { older = false, ...more } = {}) {
  const time = older ? drafts(path)[0].time - 1 : nextTime();
  const id = crypto.getRandomValues(new Uint32Array(3)).join("-");
  put("drafts", { id, path, text, time, ...more });
  return id;
}

/** Saves what is being typed. After a large edit, the text before it stays as another version. */
export function save(path, text, more) {
  const [newest] = drafts(path);
  const goesOn = newest && newest.id === begun.get(path) && !isLargeEdit(newest.text, text);
  if (goesOn) put("drafts", { ...newest, text, time: nextTime() });
  else begun.set(path, add(path, text, more));
}

/** Whether it deletes or replaces more than a line, or most of a short text. */
function isLargeEdit(old, text) {
  const shorter = Math.min(old.length, text.length);
  let [start, end] = [0, 0];
  while (start < shorter && old[start] === text[start]) start++;
  while (start + end < shorter && old.at(-1 - end) === text.at(-1 - end)) end++;
  return old.length - start - end > Math.min(LINE, old.length / 2);
}

// The order of drafts must hold even if the clock is set back.
const nextTime = () => Math.max(Date.now(), (drafts()[0]?.time ?? 0) + 1);

export const fact = (id) => tables.facts.get(id)?.value;
export const remember = (id, value) => put("facts", { id, value, time: Date.now() });
export const isSaved = () => ![...unsaved.values()].includes("drafts");

/** What an exercise's editor holds. */
export function codeOf(id) {
  const { given, code } = exercises[id];
  return given ? code : (drafts(pathOf(id))[0]?.text ?? code);
}

/** Each module as a whole file: this release's lesson, then the learner's code or the stub's. */
export function currentFiles() {
  return Object.fromEntries(Object.values(exercises).map((e) => [e.id, e.lesson + codeOf(e.id)]));
}

export async function savedFiles() {
  await catchUp();
  return currentFiles();
}

try {
  const opening = indexedDB.open(NAME, FORMAT);
  opening.onupgradeneeded = () => {
    for (const name in tables) opening.result.createObjectStore(name, { keyPath: "id" });
  };
  database = await finished(opening);
  database.onversionchange = () => database.close();
  database.onclose = () => fail();
  await load();
} catch (error) {
  fail(error);
}
otherTabs.onmessage = catchUp;
addEventListener("pageshow", (event) => event.persisted && catchUp());
addEventListener("beforeunload", (event) => {
  const isDownloaded = fact("downloaded") >= drafts()[0]?.time;
  if (!isSaved() && !isDownloaded) event.preventDefault();
});
