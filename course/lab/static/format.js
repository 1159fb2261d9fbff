// Numbers as text. An element names its format in `data-format`.

function digits(count, options = {}) {
  const { format } = new Intl.NumberFormat("en-US", {
    minimumFractionDigits: count,
    maximumFractionDigits: count,
    signDisplay: "negative",
    ...options,
  });
  // Only a bug gives such large values, and they must still fit on the page.
  return (x) => (Math.abs(x) < 1e9 ? format(x) : x.toExponential(2)).replace("-", "−");
}

const signed = { signDisplay: "exceptZero" };
const [two, three] = [digits(2), digits(3)];
const money = digits(2, { style: "currency", currency: "USD" });

export const formats = {
  whole: digits(0),
  two,
  three,
  four: digits(4),
  six: digits(6),
  move: digits(0, signed),
  signedThree: digits(3, signed),
  signedSix: digits(6, signed),
  money,
  text: String,
  term: (x) => `${x < 0 ? "−" : "+"} ${money(Math.abs(x))}`,
  small: (x) => (x >= 1 ? two(x) : x === 0 || x >= 0.01 ? three(x) : x.toExponential(1)),
  state: ([first, second]) => `(${first}, ${second})`,
  list: (items) => (items.length > 16 ? ["…", ...items.slice(-16)] : items).join(", "),
  tick: (yes) => (yes ? "✓ yes" : "✗ no"),
};

/** The part of a result at a path such as "Q.0.1". */
export const at = (result, path) => path.split(".").reduce((part, key) => part?.[key], result);

/** Set an element's text, unless that would only make the browser lay it out again. */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
