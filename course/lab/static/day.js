// One simulated day, and the mean of many.

import { sleep } from "./api.js";
import { SELECTION } from "./map.js";
import { tabulate } from "./numbers.js";
import { Panel } from "./panel.js";
import { BLUE, GREY, level, plot } from "./plot.js";
import { settings } from "./settings.js";
import { RULES } from "./world.js";

const MAX_DAYS = 1000;
const REVEAL_MS = 1500;
const newSeed = () => crypto.getRandomValues(new Uint32Array(1))[0];
let series = { days: 1, seed: newSeed() };
let latest;

export const day = new Panel("day", [...RULES, ...SELECTION, "move"], () => simulate(false));

day.one('[data-days="1"]').addEventListener("click", () => {
  if (series.days < MAX_DAYS) series.days++;
  else series = { days: 1, seed: newSeed() };
  simulate(false);
});
day.one(`[data-days="${MAX_DAYS}"]`).addEventListener("click", () => {
  series = { days: MAX_DAYS, seed: newSeed() };
  simulate(!matchMedia("(prefers-reduced-motion)").matches);
});

async function simulate(gradually) {
  const result = await day.ask(series);
  if (!result) return;
  latest = result;
  const cases = [result.move !== settings.move && "illegal", result.lost && "lost"];
  day.show({ ...result, mean: result.means.at(-1) }, ...cases);
  tabulate(
    day.figure("means"),
    result.rewards.map((reward, i) => [i + 1, reward, result.means[i]]),
  );
  const start = performance.now();
  for (let share = 0; share < 1 && latest === result; await sleep(30)) {
    share = gradually ? Math.min((performance.now() - start) / REVEAL_MS, 1) : 1;
    drawMeans(result, Math.ceil(share ** 2 * result.means.length));
  }
}

function drawMeans({ rewards, means, expected }, count) {
  const few = rewards.length <= 50;
  const days = { x0: 1, dx: 1, hovertemplate: "Day %{x}: %{y:$.2f}<extra></extra>" };
  const traces = [
    { ...days, y: means.slice(0, count), mode: "lines", line: { color: BLUE, width: 2.5 } },
  ];
  // Single days are dots while they are few enough to tell apart.
  if (few)
    traces.push({ ...days, y: rewards, mode: "markers", marker: { color: GREY, size: 8 } });
  const reach = 1.15 * Math.max(1, ...(few ? rewards : means).map((y) => Math.abs(y - expected)));
  plot(day.figure("means"), traces, {
    xaxis: { title: "Days simulated", range: [0, Math.max(10, means.length) + 0.5] },
    yaxis: { title: "Reward, $", range: [expected - reach, expected + reach] },
    shapes: [level(expected)],
  });
}
