"use strict";
const form = document.getElementById("filter");
const fold = (text) => text.toLowerCase().replaceAll("ё", "е");
const rows = [...document.querySelectorAll("#scenarios tbody tr")].map((row) => ({row, text: fold(row.textContent)}));

function filter() {
  const choice = new FormData(form);
  const status = choice.get("status"), tag = choice.get("tag"), words = fold(choice.get("text")).split(/\s+/);
  let shown = 0;
  for (const {row, text} of rows) {
    row.hidden = !((!status || row.dataset.status.split(" ").includes(status)) &&
      (!tag || row.dataset.tags.split(" ").includes(tag)) && words.every((word) => text.includes(word)));
    shown += row.hidden ? 0 : 1;
  }
  const count = document.getElementById("shown");
  count.textContent = shown < rows.length ? count.dataset.text.replace("#", shown) : "";
}

form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
// The browser restores the form when one comes back from a scenario's page.
addEventListener("pageshow", filter);
