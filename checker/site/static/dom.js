// Builds parts of a page. A string is always text, never markup.

export const find = (selector) => document.querySelector(selector);

/** An element such as "p" or "p.quiet". Children that are empty or false are left out. */
export function make(kind, ...children) {
  const [tag, ...classes] = kind.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children.flat().filter(Boolean));
  return element;
}

export const button = (text, onclick) => Object.assign(make("button", text), { onclick });
export const link = (text, href) => Object.assign(make("a", text), { href });
export const listing = (text) => Object.assign(make("pre", text), { tabIndex: 0 });

/** Says what has just happened to the learner's file, beside the editor. */
export function notify(...children) {
  find("#notice").replaceChildren(make("p.notice", ...children));
}
