// Jack's world: the grid of states and the four Poisson distributions.

import { SELECTION, StateMap, selectedIndex, selectedState } from "./map.js";
import { Panel } from "./panel.js";
import { BLUE, ORANGE, plot } from "./plot.js";
import { MONEY } from "./scales.js";
import { watch } from "./settings.js";

const RATES = ["requests1", "requests2", "returns1", "returns2"];
export const RULES = [...RATES, "income", "cost", "gamma", "shuttle", "free", "limit", "fee"];

let rewards = [];
export const grid = new Panel("grid", RULES, async () => {
  const result = await grid.ask();
  if (!result) return;
  map.draw((rewards = result.rewards));
  caption();
});
const map = new StateMap(grid.figure("rewards"), MONEY);
const caption = () => grid.show({ state: selectedState(), reward: rewards[selectedIndex()] });
watch(SELECTION, caption);

export const poisson = new Panel("poisson", RATES, async () => {
  const result = await poisson.ask();
  if (!result) return;
  const last = result.requests1.length - 1;
  const counts = result.requests1.map((_, count) => (count < last ? `${count}` : `${count}+`));
  const totals = RATES.map((name) => result[name].reduce((sum, chance) => sum + chance));
  poisson.show({ ...result, counts, totals }, ...Object.keys(counts));
  const range = [0, 1.08 * Math.max(...Object.values(result).flat())];
  for (const [name, y] of Object.entries(result)) {
    const marker = { color: name.startsWith("requests") ? ORANGE : BLUE };
    const hovertemplate = "%{x} cars: %{y:.2%}<extra></extra>";
    plot(poisson.figure(name), [{ type: "bar", x: counts, y, marker, hovertemplate }], {
      xaxis: { title: "Cars in a day", type: "category", tickangle: 0, dtick: 2, showgrid: false },
      yaxis: { title: "Chance", tickformat: ".1~%", range },
    });
  }
});
