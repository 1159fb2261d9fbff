// Loads Python in a Web Worker, and passes each of engine.js's requests to checker/site/browser.py.

import { loadPyodide, version } from "../vendor/pyodide.mjs";

const VENDOR = new URL("../vendor/", import.meta.url).href;
const DISTRIBUTION = `https://cdn.jsdelivr.net/pyodide/v${version}/full/`;
const FROM_DISTRIBUTION = { scipy: "SciPy", matplotlib: "matplotlib" };
const MAX_BYTES = 1280 * 2 ** 20;

// Past the limit Python gets a MemoryError, long before the browser would close the tab.
const grow = WebAssembly.Memory.prototype.grow;
WebAssembly.Memory.prototype.grow = function (pages) {
  if (this.buffer.byteLength + pages * 65536 > MAX_BYTES) throw new RangeError("out of memory");
  return grow.call(this, pages);
};

// The interpreter is stored compressed, and Pyodide has no setting for that.
const plainFetch = self.fetch.bind(self);
self.fetch = async (url, options) => {
  if (!String(url).endsWith("pyodide.asm.wasm")) return plainFetch(url, options);
  const body = (await download(`${url}.z`)).body.pipeThrough(new DecompressionStream("deflate"));
  return new Response(body, { headers: { "Content-Type": "application/wasm" } });
};

// Each file is checked against the host's, so that two releases of the site are never mixed.
async function download(url) {
  const response = await plainFetch(url, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${url} gave status ${response.status}`);
  return response;
}

const archive = async (name) => (await download(new URL(name, VENDOR))).arrayBuffer();

function unpack(python, bytes, extractDir = python.runPython("import site; site.getsitepackages()[0]")) {
  python.unpackArchive(bytes, "zip", { extractDir });
  python.runPython("import importlib; importlib.invalidate_caches()");
}

async function start() {
  const env = { PYTHONHASHSEED: "0", HYPOTHESIS_NO_PLUGINS: "1", MPLBACKEND: "agg" };
  const [python, libraries, checker] = await Promise.all([
    loadPyodide({ indexURL: VENDOR, packageBaseUrl: DISTRIBUTION, env }),
    archive("core.zip"),
    archive("../python.zip"),
  ]);
  unpack(python, libraries);
  unpack(python, checker, "/katas");
  python.runPython("import sys; sys.path.insert(0, '/katas'); sys.dont_write_bytecode = True");
  const browser = python.pyimport("checker.site.browser");
  browser.start((call, seconds) => postMessage({ call, seconds }));
  return { python, serve: browser.serve };
}

async function install(python, name) {
  if (!(name in FROM_DISTRIBUTION)) return unpack(python, await archive(`${name}.zip`));
  const errors = [];
  await python.loadPackage(name, { errorCallback: (text) => errors.push(text) });
  if (errors.length) throw new Error(errors.join(" "));
  python.runPython(`import ${name}`);
}

async function respond({ python, serve }, message) {
  const installed = new Set();
  for (;;) {
    const answer = JSON.parse(serve(JSON.stringify(message)));
    if (!answer.needs) return { answer };
    try {
      if (installed.has(answer.needs)) throw new Error("it is still missing");
      installed.add(answer.needs);
      await install(python, answer.needs);
    } catch (error) {
      console.warn(error);
      const problem =
        `This needs ${FROM_DISTRIBUTION[answer.needs] ?? answer.needs}, which could not be loaded. ` +
        "That says nothing about your code. Check your connection, and try again.";
      // If a part of it was installed, an import might fail and look like the learner's fault.
      return { answer: { problem }, spent: Object.keys(python.loadedPackages).length > 0 };
    }
  }
}

const lastLine = (error) => String(error?.message ?? error).trim().split("\n").pop();

try {
  const started = await start();
  onmessage = ({ data }) =>
    respond(started, data).then(postMessage, (error) => {
      console.warn(error);
      postMessage({ died: lastLine(error) });
    });
  postMessage({ ready: true });
} catch (error) {
  console.warn(error);
  postMessage({ died: lastLine(error) });
}
