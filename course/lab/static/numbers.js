// A chart's points as a table, for readers who have no pointer to hover with.

import { formats } from "./format.js";

/** Give the table under a chart its rows. It can have thousands, so it is filled only when open. */
export function tabulate(chart, rows) {
  const details = chart.parentElement.querySelector(".numbers");
  const columns = [...details.querySelectorAll("th")].map((th) => formats[th.dataset.format]);
  const fill = () => {
    const lines = details.open ? rows.map((row) => line(row, columns)) : [];
    details.querySelector("tbody").replaceChildren(...lines);
  };
  details.ontoggle = fill;
  fill();
}

function line(row, columns) {
  const element = document.createElement("tr");
  row.forEach((value, i) => (element.insertCell().textContent = columns[i](value)));
  return element;
}
