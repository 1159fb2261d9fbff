// Colour scales for the maps. Each stays readable with any common kind of colour blindness.

import { formats } from "./format.js";

const SHADES = 256;

/** `colours` run from low to high. `span` gives a map's lowest and highest, and `tick` labels one. */
function scale(colours, span, tick) {
  const pen = new OffscreenCanvas(SHADES, 1).getContext("2d");
  pen.fillStyle = pen.createLinearGradient(0, 0, SHADES, 0);
  colours.forEach((colour, i) => pen.fillStyle.addColorStop(i / (colours.length - 1), colour));
  pen.fillRect(0, 0, SHADES, 1);
  const { data } = pen.getImageData(0, 0, SHADES, 1);
  const shade = (share) => 4 * Math.round(share * (SHADES - 1));
  const rgba = (share) => data.subarray(shade(share), shade(share) + 4);
  return { colours, span, tick, rgba, ticks: 5, cell: tick };
}

function extent(values) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return [low, high > low ? high : low + 1];
}

const VIRIDIS = "#440154 #472d7b #3b528b #2c728e #21918c #28ae80 #5ec962 #addc30 #fde725";
const BLUES = "#f4f6f9 #9ecae1 #4292c6 #1561a9 #08306b";
const PURPLE_TO_ORANGE =
  "#2d004b #542788 #8073ac #b2abd2 #d8daeb #f4f3ef #fee0b6 #fdb863 #e08214 #b35806 #7f3b08";

const dollars = (x, width) =>
  Math.abs(x) >= 1e5 ? x.toExponential(0) : formats[width < 8 ? "two" : "whole"](x);
const percent = (digits) => (x) => `${(100 * x).toFixed(digits)}%`;

export const MONEY = { ...scale(VIRIDIS.split(" "), extent, dollars), cell: formats.money };
export const CHANCE = { ...scale(BLUES.split(" "), extent, percent(1)), cell: percent(2) };
export const MOVE = {
  ...scale(PURPLE_TO_ORANGE.split(" "), () => [-5, 5], formats.move),
  ticks: 11,
};
