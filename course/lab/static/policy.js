// Policy iteration, with its inspector for the selected state.

import { write } from "./format.js";
import { SELECTION, selectedIndex, selectedState } from "./map.js";
import { tabulate } from "./numbers.js";
import { BLUE, GREY, level, plot } from "./plot.js";
import { watch } from "./settings.js";
import { Solver, ending } from "./solver.js";

let history = []; // V after each sweep.
let rounds = []; // For each improvement: when it came, and how many actions it changed.

const solver = new Solver("policy", (frame) => {
  const { sweeps, improvements, V } = frame.step;
  if (!sweeps && !improvements) [history, rounds] = [[], []];
  if (improvements > rounds.length) rounds.push({ sweep: sweeps, count: frame.switched.length });
  history[sweeps] = V;
  inspect();
});
export const policy = solver.panel;
watch(SELECTION, inspect);

function stage({ step, settled, stable, switched }) {
  if (settled) return "settled";
  if (stable) return "stable";
  if (step.current) return "moving";
  if (!step.improvements) return "start";
  return switched.length ? "switched" : "early";
}

function inspect() {
  const [frame, s] = [solver.frame, selectedIndex()];
  if (!frame) return;
  const here = { move: frame.moves[s], V: frame.step.V[s] };
  for (const name of ["target", "residual", "Q", "optimal"]) here[name] = frame[name][s];
  const shown = {
    ...frame,
    here,
    state: selectedState(),
    rounds: rounds.map(({ count }) => count),
  };
  policy.show(shown, ...(ending(frame) ?? [stage(frame)]), rounds.length && "improved");
  drawMoves(here);
  drawHistory(
    history.map((V) => V[s]),
    here.optimal,
  );
}

function drawMoves({ Q, move }) {
  const legal = Q.filter((q) => q !== null);
  const [worst, best] = [Math.min(...legal), Math.max(...legal)];
  policy.all("[data-move]").forEach((row, a) => {
    const isTaken = Number(row.dataset.move) === move;
    row.hidden = Q[a] === null;
    row.className = isTaken ? "chosen" : "";
    row.style.setProperty("--size", best > worst ? (Q[a] - worst) / (best - worst) : 1);
    write(
      row.querySelector(".tag"),
      [isTaken && "policy", Q[a] === best && "best"].filter(Boolean).join(", "),
    );
  });
}

function drawHistory(values, optimal) {
  const hovertemplate = "Sweep %{x}: %{y:.3f}<extra></extra>";
  const x = rounds.map(({ sweep }) => sweep);
  const marker = { symbol: "diamond", size: 10, color: GREY };
  const traces = [
    { y: values, mode: "lines", line: { color: BLUE, width: 2.5 }, hovertemplate },
    { x, y: x.map((sweep) => values[sweep]), mode: "markers", marker, hovertemplate },
  ];
  tabulate(policy.figure("history"), [...values.entries()]);
  plot(policy.figure("history"), traces, {
    xaxis: { title: "Sweeps", range: [0, Math.max(10, 1.03 * values.length)] },
    yaxis: { title: "Value, $", rangemode: "tozero" },
    shapes: [level(optimal)],
  });
}
