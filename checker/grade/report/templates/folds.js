// Not every browser opens the folds around the target of a link.
function reveal() {
  const target = document.getElementById(location.hash.slice(1));
  for (let parent = target; parent; parent = parent.parentElement) {
    if (parent.matches("details")) parent.open = true;
  }
  target?.scrollIntoView();
}
addEventListener("hashchange", reveal);
reveal();

document.getElementById("open-all")?.addEventListener("click", ({ target: button }) => {
  const open = button.textContent === "Open all";
  for (const row of document.querySelectorAll(".row")) row.open = open && !row.hidden;
  button.textContent = open ? "Close all" : "Open all";
});
