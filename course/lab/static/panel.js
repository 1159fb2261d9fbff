// One panel: it asks the server for numbers, and shows them, its progress or its problem.
//
// A result is shown only while the inputs that it came from still hold. Otherwise the panel is
// `data-stale`, and figures.css hides the result. The server is sent no setting but the panel's
// own, so a result can't depend on one that is not watched.
//
// While it runs code that fails its checks, the panel is `data-failing`. That hides the sentences of
// class `if-right`, which only right code makes true, and shows those of class `if-failing`.

import { post, sleep } from "./api.js";
import { at, formats, write } from "./format.js";
import { settings, watch } from "./settings.js";
import { mode, showBadges } from "./sources.js";

const TAB = crypto.getRandomValues(new Uint32Array(2)).join("-"); // randomUUID needs https.
const RETRY_MS = 120;

export class Panel {
  #ticket = 0;
  #request = Promise.resolve();
  #badges = null; // Whose version of each function it runs.
  #asked = null; // The inputs of the latest update.
  #shown = null; // The inputs of the result on the page.

  /** `update` is called whenever these settings, the code, or the values from `more` change. */
  constructor(name, settingNames, update, more = () => ({})) {
    Object.assign(this, { name, settingNames, update, more, root: document.getElementById(name) });
    watch(settingNames, () => this.check());
    this.one(".status button").addEventListener("click", () => {
      if (this.root.ariaBusy === "true") this.stop("Stopped.");
      else this.retry();
    });
  }

  /** What "Try again" does. */
  retry = () => this.update();

  one = (selector) => this.root.querySelector(selector);
  all = (selector) => [...this.root.querySelectorAll(selector)];
  figure = (name) => this.one(`[data-figure="${name}"]`);

  /** A text that changes whenever the panel's inputs do. */
  inputs(names = this.settingNames) {
    return JSON.stringify([this.#values(names), this.#used().map(({ stamp }) => stamp)]);
  }

  /** Hide a result whose inputs have changed, and start on the new one. */
  check() {
    if (!this.#badges) return;
    showBadges(this.one(".sources"), this.#used());
    const isFailing = this.#used().some(({ own, verdict }) => own && verdict === "fails");
    this.root.toggleAttribute("data-failing", isFailing);
    const inputs = this.inputs();
    const wasSaved = this.#used().some(({ outdated }) => outdated); // And is being checked.
    this.root.toggleAttribute("data-stale", wasSaved || inputs !== this.#shown);
    if (inputs === this.#asked) return;
    this.#asked = inputs;
    return this.update();
  }

  notice(badges) {
    this.#badges = badges;
    return this.check();
  }

  forget() {
    this.#shown = null;
    this.root.toggleAttribute("data-stale", true);
  }

  /** The result, or null if there is a problem or if a later question has replaced this one. */
  async ask(values = {}) {
    const ticket = ++this.#ticket;
    this.root.ariaBusy = "true";
    await this.#request; // One at a time, so that a dragged slider builds no queue.
    const [inputs, body] = [this.inputs(), { ...this.#values(), ...values }];
    const path = `${mode.value}/${this.name}/${TAB}/${ticket}`;
    while (ticket === this.#ticket) {
      const answer = await (this.#request = post(path, body));
      if (ticket !== this.#ticket) break;
      if (!answer.progress) return this.#accept(answer, inputs, ticket);
      this.#say("working", answer.progress);
      await sleep(RETRY_MS);
    }
    return null;
  }

  /** Give up the question in hand, and end the worker that is answering it. */
  stop(reason, state = "failed") {
    this.#ticket++;
    this.#say(state, reason);
    this.#request = this.#request.then(() => post(`stop/${this.name}/${TAB}`));
  }

  /** Fill the `data-show` and `data-size` elements, and reveal the `data-when` parts that apply. */
  show(result, ...cases) {
    for (const element of this.all("[data-show]")) {
      const value = at(result, element.dataset.show);
      write(element, value == null ? "–" : formats[element.dataset.format](value));
      if (typeof value === "boolean") element.className = value ? "yes" : "no";
    }
    for (const element of this.all("[data-size]")) {
      element.style.setProperty("--size", at(result, element.dataset.size));
    }
    for (const part of this.all("[data-when]")) {
      part.hidden = !part.dataset.when.split(" ").some((name) => cases.includes(name));
    }
  }

  #values(names = this.settingNames) {
    return { ...Object.fromEntries(names.map((name) => [name, settings[name]])), ...this.more() };
  }

  #used() {
    const idle = settings.shuttle ? "jack_mdp" : "shuttle_mdp";
    return (this.#badges ?? []).filter(({ name }) => name !== idle);
  }

  #accept({ badges, result, problem, detail, lost }, inputs, ticket) {
    if (badges) this.notice(badges); // The code may have changed on the way.
    if (ticket !== this.#ticket) return null;
    if (result) this.#shown = inputs;
    this.#say(problem ? "failed" : "ready", problem, detail);
    this.check();
    if (lost) this.#asked = null; // It starts again as soon as the lab answers.
    return result ?? null;
  }

  #say(state, text = "", detail = "") {
    this.root.dataset.state = state;
    this.root.ariaBusy = String(state === "working");
    this.one(".status").hidden = !text;
    write(this.one(".status p"), text);
    write(this.one(".status pre"), detail);
    write(this.one(".status button"), state === "working" ? "Stop" : "Try again");
  }
}
