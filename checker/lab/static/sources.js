// Whose code the panels run: the switch, the badges, and noticing that a file was saved.

import { post } from "./api.js";
import { write } from "./format.js";

const POLL_MS = 300;
const OWN = { passes: "yours ✓", fails: "yours, failing ✗" };
const REFERENCE = { fails: "reference: yours fails", unwritten: "reference: yours is to do" };

export const mode = document.querySelector("#mode");
const remembered = sessionStorage.getItem("mode");
if ([...mode.options].some((option) => option.value === remembered)) mode.value = remembered;

/** Keep these panels in step with the learner's files and with the switch, from now on. */
export async function follow(panels) {
  async function poll() {
    const asked = mode.value;
    const status = await post(`${asked}/sources`);
    const checking = status.checking && asked !== "reference" ? "Checking your code…" : "";
    write(document.querySelector("#connection"), status.problem ?? checking);
    if (status.problem || asked !== mode.value) return;
    for (const panel of panels) panel.notice(status.panels[panel.name]);
  }
  mode.addEventListener("change", () => {
    sessionStorage.setItem("mode", mode.value);
    poll();
  });
  const again = () => setTimeout(() => poll().then(again), POLL_MS);
  await poll().then(again);
}

/** Say under a panel whose version of each function it runs, and why any of them fails. */
export function showBadges(footer, badges) {
  const key = JSON.stringify(badges);
  if (footer.shown === key) return;
  footer.shown = key;
  footer.querySelector("ul").replaceChildren(...badges.map(badge));
  const failing = mode.value !== "reference" && badges.find(({ reason }) => reason);
  write(footer.querySelector("p"), failing ? `Your ${failing.name}: ${failing.reason}` : "");
}

function badge({ name, module, own, verdict }) {
  const [item, code] = [document.createElement("li"), document.createElement("code")];
  code.textContent = name;
  item.append(code, " ", own ? OWN[verdict] : (REFERENCE[verdict] ?? "reference"));
  item.className = own ? verdict : "";
  item.title = `${module}.py`;
  return item;
}
