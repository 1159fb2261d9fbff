// What the two solvers' panels share: the buttons, the animation and the pair of maps.

import { sleep } from "./api.js";
import { offer } from "./backup.js";
import { write } from "./format.js";
import { StateMap } from "./map.js";
import { Panel } from "./panel.js";
import { MONEY, MOVE } from "./scales.js";
import { watch } from "./settings.js";
import { RULES } from "./world.js";

const FRAME_MS = 30;
const SLOW_FRAME_MS = 400;

export class Solver {
  frame = null;
  #queue = Promise.resolve();
  #epoch = 0; // Counts the resets, so that steps asked for before one are dropped.
  #playing = null; // The button whose animation is running.

  /** `onFrame` is given each step's result. */
  constructor(name, onFrame) {
    const panel = (this.panel = new Panel(name, () => this.reset()));
    this.onFrame = onFrame;
    this.values = new StateMap(panel.figure("V"), MONEY);
    this.moves = new StateMap(panel.figure("moves"), MOVE);
    panel.one("[data-reset]").addEventListener("click", panel.refresh);
    for (const button of panel.all("[data-step]")) {
      button.addEventListener("click", () => {
        this.#setPlaying(null);
        this.#step(button.dataset.step);
      });
    }
    for (const button of panel.all("[data-play]")) {
      button.dataset.label = button.textContent;
      button.addEventListener("click", () => this.#play(button));
    }
    watch(RULES, panel.refresh);
    watch(["threshold"], () => this.#step("look"));
  }

  reset() {
    this.#epoch++;
    this.frame = null;
    this.#setPlaying(null);
    return (this.#queue = this.#ask("reset"));
  }

  /** Take a step after those that were asked for already. True if it worked. */
  #step(step) {
    const epoch = this.#epoch;
    const take = () => epoch === this.#epoch && this.frame !== null && this.#ask(step);
    return (this.#queue = this.#queue.then(take));
  }

  async #ask(step) {
    const frame = await this.panel.ask({ step, run: this.frame?.run });
    if (!frame) return false;
    this.frame = frame;
    this.values.draw(frame.run.V, frame.marked);
    this.moves.draw(frame.moves, frame.switched);
    this.onFrame(frame);
    if (!this.#playing) offer(this.panel.name, frame);
    return true;
  }

  async #play(button) {
    if (this.#playing?.button === button) return this.#setPlaying(null);
    const turn = { button };
    const step = button.dataset.play;
    this.#setPlaying(turn);
    await this.#queue;
    const isOver = () => this.frame?.[step === "next" ? "finished" : "settled"];
    if (this.frame?.finished && button.matches(".primary")) await this.#step("reset"); // Encore.
    while (this.#playing === turn && !isOver()) {
      const pause = sleep(this.panel.one("[data-slow]").checked ? SLOW_FRAME_MS : FRAME_MS);
      if (!(await this.#step(step))) break;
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
    if (!turn) offer(this.panel.name, this.frame);
  }
}
