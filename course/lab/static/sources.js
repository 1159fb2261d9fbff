// Whose code the panels run: the menu, the badges, and noticing that a file was saved.

import { post, sleep } from "./api.js";
import { write } from "./format.js";
import { recall, remember } from "./memory.js";

const POLL_MS = 300;
const HEAD_START_MS = 1000;
const OWN = { passes: "yours ✓", fails: "yours, failing ✗" };
const NOT_OWN = { fails: ": yours fails", unwritten: ": yours is to do" };

export const mode = document.querySelector("#mode");
const remembered = recall("mode");
if ([...mode.options].some((option) => option.value === remembered)) mode.value = remembered;

/** Start these panels, the first one first, and keep them in step with the files and the menu. */
export async function follow(first, ...rest) {
  const all = [first, ...rest];
  mode.addEventListener("change", () => {
    remember("mode", mode.value);
    poll(all);
  });
  await Promise.race([poll([first]), sleep(HEAD_START_MS)]);
  for (; ; await sleep(POLL_MS)) await poll(all, false);
}

async function poll(panels, untilDrawn = true) {
  const asked = mode.value;
  const status = await post(`${asked}/sources`);
  const news = asked === "reference" ? "" : status.news;
  write(document.querySelector("#connection"), status.problem ?? news);
  if (status.problem || asked !== mode.value) return;
  const updates = panels.map((panel) => panel.notice(status.panels[panel.name]));
  if (untilDrawn) await Promise.all(updates);
}

/** Say under a panel whose version of each function it runs, and why any of them fails. */
export function showBadges(footer, badges) {
  const key = JSON.stringify(badges);
  if (footer.shown === key) return;
  footer.shown = key;
  footer.querySelector("ul").replaceChildren(...badges.map(badge));
  const failing = badges.find(({ reason }) => reason);
  write(footer.querySelector("p"), failing ? `Your ${failing.name}: ${failing.reason}` : "");
}

function badge({ name, module, own, absent, verdict }) {
  const [item, code] = [document.createElement("li"), document.createElement("code")];
  const reference = absent ? "no reference" : "reference";
  code.textContent = name;
  item.append(code, " ", own ? OWN[verdict] : reference + (NOT_OWN[verdict] ?? ""));
  item.className = own ? verdict : "";
  item.title = `${module}.py`;
  return item;
}
