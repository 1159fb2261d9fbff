// The page's one way to Python, which runs in a Web Worker so that nothing can freeze the page.

const TICK = 0.25; // Time is counted in ticks, so a computer that sleeps uses none.
const GRACE = 2; // Seconds past a call's deadline, in which Python may still stop it.
const PATIENCE = 300; // Seconds for the checker's own work, and for downloads.
const MAX_RESTARTS = 4; // For one request.

// One interpreter. `next` gives the worker's next reply, or {died} if there will be none.
class Python {
  call = ""; // The learner's call that is in progress.
  #seconds = PATIENCE;
  #deliver = () => {};
  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });

  constructor() {
    this.#worker.onerror = (event) => this.#deliver({ died: event.message ?? "a file is missing" });
    this.#worker.onmessage = ({ data }) => {
      if (!("call" in data)) return this.#deliver(data);
      this.call = data.call;
      this.#seconds = data.call ? data.seconds + GRACE : PATIENCE;
    };
    this.started = this.next();
  }

  next(message) {
    this.#seconds = PATIENCE;
    const timer = setInterval(() => {
      if ((this.#seconds -= TICK) < 0) this.#deliver({ died: "it took too long", late: true });
    }, TICK * 1000);
    if (message) this.#worker.postMessage(message);
    return new Promise((resolve) => (this.#deliver = resolve)).finally(() => clearInterval(timer));
  }

  end() {
    this.#worker.terminate();
    this.#deliver({ died: "it was stopped" });
  }
}

export class Engine {
  #onStatus;
  #python = null;
  #queue = Promise.resolve();
  #job = null;

  constructor(onStatus = () => {}) {
    this.#onStatus = onStatus;
    this.#restart();
  }

  // Requests are answered one at a time, in order. The promise always resolves.
  ask(name, request) {
    return new Promise((resolve) => {
      this.#queue = this.#queue.then(async () => {
        const job = (this.#job = { resolve, stopped: false, running: false });
        resolve(await this.#answer(job, name, request).catch((error) => failure(error.message)));
        this.#job = null;
      });
    });
  }

  // Abandons the request in progress.
  stop() {
    if (!this.#job || this.#job.stopped) return;
    this.#job.stopped = true;
    this.#job.resolve({ stopped: true });
    if (this.#job.running) this.#restart();
  }

  // If a call hangs or crashes, a new Python is asked again, and is told not to make that call.
  async #answer(job, name, request) {
    const fatal = {};
    for (let restarts = 0; ; restarts++) {
      if (!this.#python) this.#restart();
      const python = this.#python;
      const { died } = await python.started;
      if (job.stopped) return;
      if (died) return { problem: notLoaded(died) };
      job.running = true;
      const reply = await python.next({ name, request, fatal });
      job.running = false;
      if (job.stopped) return;
      if (!reply.answer || reply.spent) this.#restart();
      if (reply.answer) return reply.answer;
      if (!python.call || restarts === MAX_RESTARTS) return failure(reply.died);
      fatal[python.call] = reply.late ? "timeout" : "crash";
    }
  }

  #restart() {
    this.#python?.end();
    const python = (this.#python = new Python());
    this.#onStatus({ state: "loading", text: "Loading Python…" });
    python.started.then(({ died }) => {
      if (python !== this.#python) return;
      if (!died) return this.#onStatus({ state: "ready", text: "Python is ready." });
      python.end();
      this.#python = null; // The next request tries again.
      this.#onStatus({ state: "failed", text: notLoaded(died) });
    });
  }
}

const notLoaded = (reason) =>
  `Python could not be loaded (${reason}). Check your connection, and try again.`;

const failure = (reason) => ({ problem: `The checker could not finish (${reason}). Try again.` });
