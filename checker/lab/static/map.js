// A heatmap of Jack's 441 states. Plotly paints the cells; a light layer on top takes the clicks
// and keys and carries the marks, so that selecting a state redraws no chart.

import { write } from "./format.js";
import { plot } from "./plot.js";
import { change, settings, watch } from "./settings.js";

const SIDE = 21;
const MARGIN = { l: 44, r: 62, t: 6, b: 44, autoexpand: false }; // As `.map` in figures.css.
const KEYS = { ArrowUp: [1, 0], ArrowDown: [-1, 0], ArrowRight: [0, 1], ArrowLeft: [0, -1] };

export const SELECTION = ["cars1", "cars2"];
export const selectedState = () => [settings.cars1, settings.cars2];
export const selectedIndex = () => settings.cars1 * SIDE + settings.cars2;

const clamp = (cars) => Math.min(Math.max(cars, 0), SIDE - 1);
const select = ([cars1, cars2]) => change({ cars1: clamp(cars1), cars2: clamp(cars2) });
const corner = (index) => [index % SIDE, SIDE - 1 - Math.floor(index / SIDE)];

export class StateMap {
  #values = [];

  /** `colours` holds Plotly's settings for the scale, and `format` writes one cell's value. */
  constructor(element, colours, format) {
    element.append(document.querySelector("#map-parts").content.cloneNode(true));
    const [chart, layer, readout] = element.children;
    Object.assign(this, { chart, layer, readout, colours, format });
    this.title = element.parentElement.querySelector("figcaption").textContent;
    layer.addEventListener("click", (event) => select(this.#stateAt(event)));
    layer.addEventListener("pointermove", (event) => this.#hover(event));
    layer.addEventListener("keydown", (event) => {
      if (!(event.key in KEYS)) return;
      event.preventDefault();
      select(selectedState().map((cars, lot) => cars + KEYS[event.key][lot]));
    });
    watch(SELECTION, () => this.#showSelection());
    this.#showSelection();
  }

  draw(values, marked = []) {
    const dots = marked.map(corner).map(([x, y]) => `M${x + 0.5} ${y + 0.5}h0`).join("");
    for (const path of this.layer.querySelectorAll(".marks path")) path.setAttribute("d", dots);
    if (values.every((value, index) => value === this.#values[index])) return;
    this.#values = values;
    this.#showSelection();
    const z = Array.from({ length: SIDE }, (_, i) => values.slice(i * SIDE, (i + 1) * SIDE));
    const colorbar = { thickness: 12, outlinewidth: 0, xpad: 4, ypad: 0, ...this.colours.colorbar };
    const blank = values.every((value) => value === 0) ? { zmin: 0, zmax: 1 } : {};
    const axis = (lot) => ({ title: `Cars at lot ${lot}`, dtick: 5, showgrid: false });
    plot(
      this.chart,
      [{ type: "heatmap", z, ...blank, ...this.colours, colorbar }],
      { xaxis: axis(2), yaxis: axis(1), margin: MARGIN },
      { staticPlot: true },
    );
  }

  #stateAt({ clientX, clientY }) {
    const { left, bottom, width, height } = this.layer.getBoundingClientRect();
    const shares = [(bottom - clientY) / height, (clientX - left) / width];
    return shares.map((share) => clamp(Math.floor(share * SIDE)));
  }

  #describe([first, second]) {
    const value = this.#values[first * SIDE + second];
    return `(${first}, ${second})${value === undefined ? "" : `: ${this.format(value)}`}`;
  }

  #hover(event) {
    const { left, top } = this.chart.getBoundingClientRect();
    write(this.readout, this.#describe(this.#stateAt(event)));
    Object.assign(this.readout.style, { left: `${event.clientX - left}px`, top: `${event.clientY - top}px` });
  }

  #showSelection() {
    this.layer.querySelector(".selected").setAttribute("transform", `translate(${corner(selectedIndex())})`);
    this.layer.ariaLabel = `${this.title}. State ${this.#describe(selectedState())}. Arrow keys select.`;
  }
}
