// A row is found if each typed word is part of its name, or is the whole of one of its tags.
const collator = new Intl.Collator("en", { sensitivity: "base" });
const letters = [..."abcdefghijklmnopqrstuvwxyz", "ae", "oe"];

// The collator knows that ł is an l and ø is an o, although Unicode gives them no accent.
const plainLetter = (letter) => letters.find((l) => collator.compare(l, letter) === 0) ?? letter;

// Without case, accents or punctuation. Going through upper case turns ß into ss, and ı into i.
function wordsOf(text) {
  const bare = text.normalize("NFKD").toUpperCase().toLowerCase().replace(/[^\p{L}\p{N}\s,]/gu, "");
  return bare.replace(/\P{ASCII}/gu, plainLetter).split(/[\s,]+/).filter(Boolean);
}

const search = document.getElementById("search");
const students = [...document.querySelectorAll("#students .row")].map((row) => ({
  row,
  name: wordsOf(row.querySelector(".name").textContent).join(" "),
  tags: wordsOf(row.dataset.tags),
}));

function filter() {
  const words = wordsOf(search.value);
  for (const { row, name, tags } of students) {
    row.hidden = !words.every((word) => name.includes(word) || tags.includes(word));
  }
  const shown = students.filter(({ row }) => !row.hidden).length;
  document.getElementById("found").textContent = words.length ? `${shown} of ${students.length}` : "";
}
search.addEventListener("input", filter);

// The search must not hide the row that a link leads to.
document.getElementById("flagged")?.addEventListener("click", ({ target }) => {
  if (!target.matches("a")) return;
  search.value = "";
  filter();
});
