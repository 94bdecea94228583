// The class's table follows what was dismissed in its reports, and says what is not in the folder's files yet.
const rowsOf = (root) => [...root.querySelectorAll("#class tr[data-findings]")];

function isPending(findings) {
  const notes = (dismissals) => JSON.stringify([...placed(findings, dismissals)].map(([place, { note }]) => [place, note]));
  return notes(dismissalsOf(findings)) !== notes(findings.dismissals);
}

function reviseRow(row) {
  const findings = findingsOf(row);
  const pending = isPending(findings);
  if (!pending && !row.matches(".pending")) return;
  row.classList.toggle("pending", pending);
  const places = placed(findings, dismissalsOf(findings));
  const claims = standing(findings, places);
  for (const cell of row.querySelectorAll("[data-use]")) {
    const share = (cell.dataset.value = shareOf(findings, claims, cell.dataset.use));
    cell.classList.toggle("nil", !share);
    cell.firstElementChild.textContent = percent(share);
    cell.querySelector("rect")?.setAttribute("width", share);
  }
  const ranks = new Set(claims.map(({ source }) => source));
  const top = findings.sources.find(({ origin }, index) => origin !== "own_earlier" && ranks.has(index + 1));
  const cell = row.querySelector(".top-source");
  cell.querySelector("bdi").textContent = cell.dataset.value = top?.name ?? "";
  cell.querySelector(".verdict")?.toggleAttribute("hidden", top?.id !== cell.dataset.id);
  listDismissals(row.querySelector(".dismissals ul"), findings, places);
  row.querySelector(".dismissals").hidden = !places.size;
}

function reviseTable(root) {
  const rows = rowsOf(root);
  if (!rows.length) return;
  rows.forEach(reviseRow);
  root.querySelector("#with-copies").textContent = root.querySelectorAll("td[data-use=copied]:not(.nil)").length;
  root.querySelector("#pending").hidden = !rows.some((row) => row.matches(".pending"));
  root.querySelector("#saving").hidden = !decisionsIn(root).length && root.querySelector("#pending").hidden;
}

// The rows of the decisions file. Those that fitted nothing in this review are not lost by saving.
function decisionsIn(root) {
  const unused = JSON.parse(root.querySelector("#class").dataset.unused);
  return [...unused, ...rowsOf(root).flatMap((row) => dismissalsOf(findingsOf(row)))];
}

whenDecisionsMayDiffer(() => reviseTable(document));

document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-action=save-decisions]")) return;
  download("decisions.json", JSON.stringify(decisionsIn(document), null, 1), "application/json");
});

// From a report that has opened this page unseen: see `frameTable`.
addEventListener("message", ({ source, data }) => {
  const isOwn = () => rowsOf(document).some((row) => findingsOf(row).key === data.key);
  if (location.protocol === "file:" && source === parent && isOwn()) keepChanges(data.key, data.changes);
});
