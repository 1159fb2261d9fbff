// Talks to `kata lab`.

const RESTARTED = "The lab has a new token. Open the address that `kata lab` printed.";

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** The server's answer. If there is none, `lost` is set and `problem` says so. */
export async function post(path, values = {}) {
  let response;
  try {
    response = await fetch(`/api/${path}`, {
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
