// What the two solvers' panels share: the buttons, the animation and the pair of maps.

import { sleep } from "./api.js";
import { offer } from "./backup.js";
import { write } from "./format.js";
import { StateMap } from "./map.js";
import { Panel } from "./panel.js";
import { MONEY, MOVE } from "./scales.js";
import { change, settings } from "./settings.js";
import { RULES } from "./world.js";

const FRAME_MS = 30;
const SLOW_FRAME_MS = 400;
const TIGHT = 1e-5; // At this threshold, the book's V* is right to the three decimals shown.

/** The `data-when` cases of a run that has ended, or null. */
export function ending({ finished, astray }) {
  if (!finished) return null;
  return astray ? ["astray"] : ["finished", settings.threshold > TIGHT && "loose"];
}

export class Solver {
  frame = null;
  #queue = Promise.resolve();
  #epoch = 0; // Counts the resets, so that steps asked for before one are dropped.
  #problem = null; // The rules and the code that this run began with.
  #playing = null; // The button whose animation is running.
  #interrupted = null; // Does again what a Stop or a problem has cut short.

  /** `onFrame` is given each step's result. */
  constructor(name, onFrame) {
    const names = [...RULES, "threshold"];
    const panel = (this.panel = new Panel(name, names, () => this.#update()));
    panel.retry = () => this.#retry();
    this.onFrame = onFrame;
    this.values = new StateMap(panel.figure("V"), MONEY);
    this.moves = new StateMap(panel.figure("moves"), MOVE);
    panel.one("[data-reset]").addEventListener("click", () => this.#reset());
    panel.one("[data-finish]").addEventListener("click", () => {
      change({ threshold: TIGHT });
      panel.one(".primary").focus();
      this.#setPlaying(null); // The run that has just ended may still be in its last pause.
      this.#play(panel.one(".primary"));
    });
    for (const button of panel.all("[data-step]")) {
      button.addEventListener("click", () => this.#stepOnce(button.dataset.step));
    }
    for (const button of panel.all("[data-play]")) {
      button.dataset.label = button.textContent;
      button.addEventListener("click", () => this.#play(button));
    }
  }

  /** A run outlasts a new threshold, a Stop, and any save that does not touch its code. */
  #update() {
    const carriesOn = this.frame && this.#problem === this.panel.inputs(RULES);
    return carriesOn ? this.#step("look") : this.#reset();
  }

  async #retry() {
    await this.#queue; // A step that was stopped a moment ago may not have ended yet.
    return this.#interrupted ? this.#interrupted() : this.#update();
  }

  #reset() {
    this.#problem = this.panel.inputs(RULES);
    this.panel.forget();
    this.#epoch++;
    this.frame = this.#interrupted = null;
    this.#setPlaying(null);
    return (this.#queue = this.#ask("reset"));
  }

  async #stepOnce(action) {
    const epoch = this.#epoch;
    this.#setPlaying(null);
    const worked = await this.#step(action);
    if (!worked && this.frame && epoch === this.#epoch) {
      this.#interrupted = () => this.#stepOnce(action);
    }
  }

  /** Take a step after those that were asked for already. True if it worked. */
  #step(action) {
    const epoch = this.#epoch;
    const take = () => epoch === this.#epoch && this.frame !== null && this.#ask(action);
    return (this.#queue = this.#queue.then(take));
  }

  async #ask(action) {
    const frame = await this.panel.ask({ action, step: this.frame?.step, sweeps: settings.sweeps });
    if (!frame) return false;
    this.frame = frame;
    this.#interrupted = null;
    this.values.draw(frame.step.V, frame.marked);
    this.moves.draw(frame.moves, frame.switched);
    this.onFrame(frame);
    offer(this.panel.name, frame, Boolean(this.#playing));
    return true;
  }

  async #play(button) {
    if (this.#playing?.button === button) return this.#setPlaying(null);
    const turn = { button };
    const action = button.dataset.play;
    this.#setPlaying(turn);
    await this.#queue;
    const isOver = () => this.frame?.[action === "next" ? "finished" : "settled"];
    if (this.frame?.finished && button.matches(".primary")) await this.#step("reset");
    while (this.#playing === turn && !isOver()) {
      const pause = sleep(settings[`slow-${this.panel.name}`] ? SLOW_FRAME_MS : FRAME_MS);
      if (!(await this.#step(action))) {
        if (this.frame && this.#playing === turn) this.#interrupted = () => this.#play(button);
        break;
      }
      await pause;
    }
    if (this.#playing === turn) this.#setPlaying(null);
  }

  #setPlaying(turn) {
    this.#playing = turn;
    // A screen reader hears where a run has got to, but not every frame of it.
    this.panel.one("[data-story]").ariaLive = turn ? "off" : "polite";
    for (const button of this.panel.all("[data-play]")) {
      const isOn = button === turn?.button;
      button.style.minWidth = isOn ? `${button.offsetWidth}px` : "";
      write(button, isOn ? "Pause" : button.dataset.label);
    }
    offer(this.panel.name, this.frame, Boolean(turn));
  }
}
