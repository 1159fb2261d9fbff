// Asks Python: the server of `kata lab` or, on the site, the one that runs in this browser.

const RESTARTED = "The lab has a new token. Open the address that `kata lab` printed.";

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

const site = "site" in document.body.dataset ? import("./site.js") : null;

export async function post(path, values = {}) {
  return site ? (await site).post(path, values) : askServer(path, values);
}

/** The server's answer. If there is none, `lost` is set and `problem` says so. */
async function askServer(path, values) {
  let response;
  try {
    response = await fetch(`api/${path}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(values),
    });
    if (response.status === 403) return { lost: true, problem: RESTARTED };
    return await response.json();
  } catch {
    if (response) return { problem: `The lab failed (${response.status}). Its terminal says why.` };
    return { lost: true, problem: "The lab has stopped. Run `kata lab` again to carry on." };
  }
}
