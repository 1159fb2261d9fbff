// The first page: the chain, the zero-advantage check and the prediction.

import { Panel } from "./panel.js";
import { change, settings } from "./settings.js";
import { follow } from "./sources.js";

const SLIDERS = ["right0", "right1", "discount"];

const values = new Panel("values", SLIDERS, async () => {
  const result = await values.ask();
  if (result) values.show(result, result.wrong.length && "bug");
});

const zero = new Panel("zero", [...SLIDERS, "other"], async () => {
  const result = await zero.ask();
  if (result) zero.show(result, result.case);
});

const predict = new Panel("predict", [], async () => {
  const result = await predict.ask();
  if (!result || !settings.prediction) return;
  const outcome = settings.prediction === "rises" ? "right" : "wrong";
  predict.show(result, "answered", ...(result.wrong.length ? ["bug", `bug-${outcome}`] : [outcome]));
});

function markPrediction() {
  for (const button of predict.all("[data-guess]")) {
    button.ariaPressed = String(button.dataset.guess === settings.prediction);
  }
}

for (const button of predict.all("[data-guess]")) {
  button.addEventListener("click", () => {
    change({ prediction: button.dataset.guess });
    markPrediction();
    predict.update();
  });
}
markPrediction();

follow(values, zero, predict);
