// The worked Bellman backup, under whichever V the reader chooses.

import { SELECTION, StateMap } from "./map.js";
import { Panel } from "./panel.js";
import { CHANCE } from "./scales.js";
import { settings, watch } from "./settings.js";
import { RULES } from "./world.js";

const guesses = {};

export const backup = new Panel("backup", async () => {
  const V = guesses[choice.value];
  const result = await backup.ask({ V });
  if (!result) return;
  backup.show(result, result.move !== settings.move && "illegal", !V?.some(Boolean) && "zeros");
  map.draw(result.chances);
});
const map = new StateMap(backup.figure("chances"), CHANCE);
const choice = backup.one("#guess");
choice.addEventListener("change", backup.refresh);
watch([...RULES, ...SELECTION, "move"], backup.refresh);

/** Take note of the values that a solver has reached, and of the V* that it aims for, if any. */
export function offer(solver, frame) {
  const before = String(guesses[choice.value]);
  Object.assign(guesses, { [solver]: frame?.run.V, optimal: frame?.optimal });
  if (String(guesses[choice.value]) !== before) backup.refresh();
}
