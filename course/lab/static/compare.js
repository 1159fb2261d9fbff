// The two methods side by side.

import { tabulate } from "./numbers.js";
import { Panel } from "./panel.js";
import { BLUE, ORANGE, plot } from "./plot.js";
import { RULES } from "./world.js";

const METHODS = {
  policy: { name: "Policy iteration", line: { color: BLUE, width: 2.5 } },
  value: { name: "Value iteration", line: { color: ORANGE, width: 2.5, dash: "dot" } },
};
let inView = false;
let isDue = false;

// Both whole runs take plain loops minutes, so they start only when the panel is seen.
export const compare = new Panel("compare", [...RULES, "threshold", "sweeps"], async () => {
  isDue = !inView;
  if (isDue) return compare.stop("This runs when you scroll to it.", "waiting");
  const result = await compare.ask();
  if (!result) return;
  compare.show(result, result.astray ? "astray" : "same", result.disagreements ? "unlike" : "alike");
  tabulate(
    compare.figure("race"),
    Object.keys(METHODS).flatMap((name) => points(result[name], METHODS[name])),
  );
  plot(
    compare.figure("race"),
    Object.keys(METHODS).flatMap((name) => curve(result[name], METHODS[name])),
    {
      xaxis: { title: "Backups", rangemode: "tozero" },
      yaxis: { title: "Largest error, $", type: "log", exponentformat: "power", dtick: 2 },
      showlegend: true,
      legend: { x: 1, y: 1, xanchor: "right" },
    },
  );
});

new IntersectionObserver(
  (entries) => {
    inView = entries.at(-1).isIntersecting;
    if (inView && isDue) compare.update();
  },
  { rootMargin: "300px" },
).observe(compare.root);

function points({ work, distances }, { name }) {
  return work.map((backups, i) => [name, backups, distances[i]]);
}

function curve({ work, distances, stops: [stop] }, style) {
  const hovertemplate = "%{x:,} backups: %{y:.3g}<extra></extra>";
  const marker = { size: 11, color: "transparent", line: { color: style.line.color, width: 3 } };
  return [
    { x: work, y: distances, mode: "lines", hovertemplate, ...style },
    {
      x: [stop.work],
      y: [stop.distance],
      mode: "markers",
      marker,
      hovertemplate,
      showlegend: false,
    },
  ];
}
