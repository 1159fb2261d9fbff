// The worked Bellman backup, under whichever V the reader chooses.

import { SELECTION, StateMap } from "./map.js";
import { Panel } from "./panel.js";
import { CHANCE } from "./scales.js";
import { settings, watch } from "./settings.js";
import { RULES } from "./world.js";

const SOLVERS = ["policy", "value"];
const NO_OPTIMUM = "Waiting for V*, which needs the MDP of the panels below.";
const RUNNING = "That V is changing. Pause the run, or let it end.";
const OUTDATED = "Waiting for that V, which is out of date.";
const solvers = {};

export const backup = new Panel("backup", [...RULES, ...SELECTION, "move"], update, guess);
const map = new StateMap(backup.figure("chances"), CHANCE);
watch(["guess"], () => backup.check());

const isStale = (name) => document.getElementById(name).hasAttribute("data-stale");
const staleness = new MutationObserver(() => backup.check());
for (const name of SOLVERS) {
  staleness.observe(document.getElementById(name), { attributeFilter: ["data-stale"] });
}

/** Take note of a solver's last frame, if it has one, and of whether it is running. */
export function offer(name, frame, isRunning) {
  solvers[name] = { frame, isRunning };
  backup.check();
}

/** The chosen V, or why it can't be had. A solver with no frame is at its start, where V is 0. */
function guess() {
  if (settings.guess === "optimal") {
    const name = SOLVERS.find((name) => solvers[name]?.frame && !isStale(name));
    return name ? { V: solvers[name].frame.optimal } : { waiting: NO_OPTIMUM };
  }
  const { frame, isRunning } = solvers[settings.guess] ?? {};
  if (isRunning) return { waiting: RUNNING };
  if (!frame?.step.sweeps) return {};
  return isStale(settings.guess) ? { waiting: OUTDATED } : { V: frame.step.V };
}

async function update() {
  const { V, waiting } = guess();
  if (waiting) return backup.stop(waiting, "waiting");
  const result = await backup.ask();
  if (!result) return;
  const cases = [result.move !== settings.move && "illegal", result.lost && "lost", !V && "zeros"];
  backup.show(result, ...cases, result.agrees ? "agrees" : "differs");
  map.draw(result.chances);
}
