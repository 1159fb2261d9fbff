// One panel: it asks the server for numbers, and shows them, its progress or its problem.

import { post, sleep } from "./api.js";
import { at, formats, write } from "./format.js";
import { settings } from "./settings.js";
import { mode, showBadges } from "./sources.js";

const TAB = crypto.randomUUID();
const RETRY_MS = 120;

export class Panel {
  #ticket = 0;
  #request = Promise.resolve();
  #stamp = null;
  #lost = false;

  /** `refresh` starts the panel again. It is called whenever the code behind it changes. */
  constructor(name, refresh) {
    Object.assign(this, { name, refresh, root: document.getElementById(name) });
    this.one(".status button").addEventListener("click", () => {
      if (this.root.ariaBusy === "true") this.stop("Stopped.");
      else this.refresh();
    });
  }

  one = (selector) => this.root.querySelector(selector);
  all = (selector) => [...this.root.querySelectorAll(selector)];
  figure = (name) => this.one(`[data-figure="${name}"]`);

  /** The result, or null if there is a problem or if a later question has replaced this one. */
  async ask(values = {}) {
    const ticket = ++this.#ticket;
    this.root.ariaBusy = "true";
    await this.#request; // One at a time, so that a dragged slider builds no queue.
    const [path, body] = [
      `${mode.value}/${this.name}/${TAB}/${ticket}`,
      { ...settings, ...values },
    ];
    while (ticket === this.#ticket) {
      const answer = await (this.#request = post(path, body));
      if (ticket !== this.#ticket) break;
      if (answer.progress === undefined) return this.#accept(answer);
      this.#say("working", `${answer.progress}: ${answer.seconds.toFixed(1)} s so far.`);
      await sleep(RETRY_MS);
    }
    return null;
  }

  /** Give up the question in hand, and end the worker that is answering it. */
  stop(reason) {
    this.#ticket++;
    this.#accept({ problem: reason });
    this.#request = this.#request.then(() => post(`stop/${this.name}/${TAB}`));
  }

  /** Show the badges, and start again if the code has changed. True if it has. */
  notice({ stamp, badges }) {
    showBadges(
      this.one(".sources"),
      badges.filter(({ name }) => !this.#isIdle(name)),
    );
    const changed = this.#lost || (this.#stamp !== null && stamp !== this.#stamp);
    [this.#stamp, this.#lost] = [stamp, false];
    if (changed) this.refresh();
    return changed;
  }

  /** Write a result into the `data-show` elements, and reveal the `data-when` parts that apply. */
  show(result, ...cases) {
    for (const element of this.all("[data-show]")) {
      const value = at(result, element.dataset.show);
      write(element, value == null ? "–" : formats[element.dataset.format](value));
      if (typeof value === "boolean") element.className = value ? "yes" : "no";
    }
    for (const part of this.all("[data-when]")) {
      part.hidden = !part.dataset.when.split(" ").some((name) => cases.includes(name));
    }
  }

  #isIdle(name) {
    return name === (settings.shuttle ? "jack_mdp" : "shuttle_mdp");
  }

  #accept({ sources, result, problem, detail, lost = false }) {
    if (sources && this.notice(sources)) return null;
    this.#lost = lost;
    this.root.ariaBusy = "false";
    this.#say(problem ? "failed" : "ready", problem, detail);
    return result ?? null;
  }

  #say(state, text = "", detail = "") {
    this.root.dataset.state = state;
    this.one(".status").hidden = !text;
    write(this.one(".status p"), text);
    write(this.one(".status pre"), detail);
    write(this.one(".status button"), state === "working" ? "Stop" : "Try again");
  }
}
