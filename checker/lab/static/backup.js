// The worked Bellman backup, under whichever V the reader chooses.

import { SELECTION, StateMap } from "./map.js";
import { Panel } from "./panel.js";
import { CHANCE } from "./scales.js";
import { settings, watch } from "./settings.js";
import { RULES } from "./world.js";

const NO_OPTIMUM = "Waiting for V*, which needs the MDP of the panels below.";
const RUNNING = "That V is changing. Pause the run, or let it end.";
const solvers = {};

export const backup = new Panel("backup", [...RULES, ...SELECTION, "move"], update, guess);
const map = new StateMap(backup.figure("chances"), CHANCE);
watch(["guess"], () => backup.check());

/** Take note of a solver's last frame, if it has one, and of whether it is running. */
export function offer(name, frame, isRunning) {
  solvers[name] = { frame, isRunning };
  backup.check();
}

/** The chosen V, or why it can't be had. A solver with no frame is at its start, where V is 0. */
function guess() {
  if (settings.guess === "optimal") {
    const V = (solvers.policy?.frame ?? solvers.value?.frame)?.optimal;
    return V ? { V } : { waiting: NO_OPTIMUM };
  }
  const { frame, isRunning } = solvers[settings.guess] ?? {};
  return isRunning ? { waiting: RUNNING } : { V: frame?.step.sweeps ? frame.step.V : undefined };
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
