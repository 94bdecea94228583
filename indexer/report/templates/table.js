// Choosing a heading sorts a table by its column's `data-value`, and choosing it again turns the order round.
document.addEventListener("click", (event) => {
  const heading = event.target.closest(".sortable th:has(button)");
  if (!heading) return;
  const isFigure = heading.matches(".figure");
  const descending = heading.ariaSort ? heading.ariaSort === "ascending" : isFigure;
  for (const other of heading.parentElement.children) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");

  const body = heading.closest("table").tBodies[0];
  const rows = [...body.rows].map((row) => ({ row, value: row.cells[heading.cellIndex].dataset.value }));
  const compare = isFigure ? (a, b) => a - b : new Intl.Collator(document.documentElement.lang, { numeric: true }).compare;
  // An empty cell goes last either way: what was not checked is not the least copied.
  rows.sort((a, b) => !a.value - !b.value || compare(a.value, b.value) * (descending ? -1 : 1));
  body.append(...rows.map(({ row }) => row));
});
