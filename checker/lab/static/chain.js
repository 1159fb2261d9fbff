// The first page: the chain, the zero-advantage check and the prediction.

import { Panel } from "./panel.js";
import { follow } from "./sources.js";

const SLIDERS = ["right0", "right1", "discount"];

const values = new Panel("values", SLIDERS, async () => {
  const result = await values.ask();
  if (result) values.show(result);
});

const zero = new Panel("zero", [...SLIDERS, "other"], async () => {
  const result = await zero.ask();
  if (result) zero.show(result, result.case);
});

let outcome;
const predict = new Panel("predict", [], async () => {
  const result = await predict.ask();
  if (result && outcome) predict.show(result, outcome);
});
for (const button of predict.all("[data-guess]")) {
  button.addEventListener("click", () => {
    for (const other of predict.all("[data-guess]")) other.ariaPressed = String(other === button);
    outcome = button.dataset.guess === "rises" ? "right" : "wrong";
    predict.update();
  });
}

follow(values, zero, predict);
