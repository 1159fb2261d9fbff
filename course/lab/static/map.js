// A heatmap of Jack's 441 states: a canvas with a pixel for each, under a layer that takes the
// clicks and keys and carries the marks. Plotly is too slow to animate these.

import { write } from "./format.js";
import { change, settings, watch } from "./settings.js";

const SIDE = 21;
const KEYS = { ArrowUp: [1, 0], ArrowDown: [-1, 0], ArrowRight: [0, 1], ArrowLeft: [0, -1] };

export const SELECTION = ["cars1", "cars2"];
export const selectedState = () => [settings.cars1, settings.cars2];
export const selectedIndex = () => settings.cars1 * SIDE + settings.cars2;

const clamp = (cars) => Math.min(Math.max(cars, 0), SIDE - 1);
const select = ([cars1, cars2]) => change({ cars1: clamp(cars1), cars2: clamp(cars2) });
const corner = (index) => [index % SIDE, SIDE - 1 - Math.floor(index / SIDE)];

export class StateMap {
  #values = [];
  #hovered = [0, 0];

  constructor(element, scale) {
    element.append(document.querySelector("#map-parts").content.cloneNode(true));
    const [canvas, layer, readout, legend] = element.querySelectorAll(
      "canvas, .layer, .readout, .legend",
    );
    Object.assign(this, { element, layer, readout, legend, scale, pen: canvas.getContext("2d") });
    this.reading = element.querySelector(".reading");
    this.panel = element.closest(".panel");
    legend.style.setProperty("--colours", scale.colours);
    legend.append(...Array.from({ length: scale.ticks }, () => document.createElement("span")));
    this.title = element.parentElement.querySelector("figcaption").textContent;
    layer.addEventListener("click", (event) => select(this.#stateAt(event)));
    layer.addEventListener("pointerenter", (event) => this.#hover(event));
    layer.addEventListener("pointermove", (event) => this.#hover(event));
    layer.addEventListener("keydown", (event) => {
      if (!(event.key in KEYS)) return;
      event.preventDefault();
      select(selectedState().map((cars, lot) => cars + KEYS[event.key][lot]));
    });
    new MutationObserver(() => this.#label()).observe(this.panel, { attributeFilter: ["data-stale"] });
    watch(SELECTION, () => this.#label());
    this.#label();
  }

  draw(values, marked = []) {
    const dots = marked
      .map(corner)
      .map(([x, y]) => `M${x + 0.5} ${y + 0.5}h0`)
      .join("");
    for (const path of this.layer.querySelectorAll(".marks path")) path.setAttribute("d", dots);
    const [low, high] = this.scale.span(values);
    const picture = new ImageData(SIDE, SIDE);
    values.forEach((value, index) => {
      const [x, y] = corner(index);
      picture.data.set(this.scale.rgba((value - low) / (high - low)), 4 * (y * SIDE + x));
    });
    this.pen.putImageData(picture, 0, 0);
    [...this.legend.children].forEach((tick, i, ticks) => {
      write(tick, this.scale.tick(high - ((high - low) * i) / (ticks.length - 1), high - low));
    });
    this.#values = values;
    this.#label();
    this.element.classList.add("drawn");
  }

  #stateAt({ clientX, clientY }) {
    const { left, bottom, width, height } = this.layer.getBoundingClientRect();
    const shares = [(bottom - clientY) / height, (clientX - left) / width];
    return shares.map((share) => clamp(Math.floor(share * SIDE)));
  }

  #describe([first, second]) {
    const isStale = this.panel.hasAttribute("data-stale");
    const value = isStale ? undefined : this.#values[first * SIDE + second];
    return `(${first}, ${second})${value === undefined ? "" : `: ${this.scale.cell(value)}`}`;
  }

  #hover(event) {
    const { left, top } = this.element.getBoundingClientRect();
    this.#hovered = this.#stateAt(event);
    this.#label();
    Object.assign(this.readout.style, {
      left: `${event.clientX - left}px`,
      top: `${event.clientY - top}px`,
    });
  }

  /** Write every text that holds one of the map's values, so that none is left out of date. */
  #label() {
    const selected = `State ${this.#describe(selectedState())}`;
    write(this.readout, this.#describe(this.#hovered));
    write(this.reading, selected);
    this.layer.ariaLabel = `${this.title}. ${selected}. Arrow keys select.`;
    this.layer
      .querySelector(".selected")
      .setAttribute("transform", `translate(${corner(selectedIndex())})`);
  }
}
