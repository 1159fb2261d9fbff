// Draws with Plotly. A chart in view is drawn in the next frame; the others wait for a quiet moment.

// These show on both themes. figures.css colours the text and the grid.
export const BLUE = "#2186c4";
export const ORANGE = "#d55e00";
export const GREY = "#7d8596";

const QUIET_MS = 400;
const MAX_REST_MS = 100;
const waiting = new Map();
const inView = new Set();
let library, timer;
let isDue = false;
let restUntil = 0;

const observer = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries)
    inView[isIntersecting ? "add" : "delete"](target);
  schedule();
});

export function plot(element, traces, { xaxis, yaxis, ...layout }) {
  library ??= load("plotly.js"); // It is large, so the first map does not wait for it.
  if (!element.data && !waiting.has(element)) observer.observe(element);
  const style = {
    font: { family: getComputedStyle(document.body).fontFamily, size: 13 },
    margin: { l: 58, r: 12, t: 8, b: 46 },
    paper_bgcolor: "transparent",
    plot_bgcolor: "transparent",
    showlegend: false,
    dragmode: false,
    xaxis: axis(xaxis),
    yaxis: axis(yaxis),
  };
  const options = { displayModeBar: false, responsive: true };
  waiting.set(element, [traces, { ...style, ...layout }, options]);
  schedule();
}

/** A dashed line across a chart, at the height that its curve should reach. */
export function level(y) {
  const line = { color: ORANGE, width: 2, dash: "dash" };
  return { type: "line", xref: "paper", x0: 0, x1: 1, y0: y, y1: y, line };
}

function axis({ title, ...rest }) {
  const style = { zeroline: false, fixedrange: true, ticklabelstandoff: 3 };
  return { ...style, title: { text: title, standoff: 8, font: { size: 13 } }, ...rest };
}

function load(src) {
  const script = Object.assign(document.createElement("script"), { src, onload: schedule });
  return document.head.appendChild(script);
}

function draw(element) {
  if (element.data) Plotly.Fx.unhover(element); // Its label holds a value of the old chart.
  Plotly.react(element, ...waiting.get(element));
  waiting.delete(element);
}

function schedule() {
  if (!window.Plotly) return;
  if (!isDue) requestAnimationFrame(drawThoseInView);
  isDue = true;
  clearTimeout(timer);
  timer = setTimeout(catchUp, QUIET_MS);
}

/** Resting between drawings leaves most of the time to an animation. */
function drawThoseInView() {
  const start = performance.now();
  if (start < restUntil) return requestAnimationFrame(drawThoseInView);
  isDue = false;
  [...waiting.keys()].filter((element) => inView.has(element)).forEach(draw);
  restUntil = performance.now() + Math.min(3 * (performance.now() - start), MAX_REST_MS);
}

function catchUp() {
  const [element] = waiting.keys();
  if (!element) return;
  draw(element);
  timer = setTimeout(catchUp, 20);
}
