// A report's boxes, notes and links. Without this script the page still reads and prints.
const COLOURS = 8;

const marksOf = (article) => [...article.querySelectorAll(".whole .text mark")];

// A student's copy is final: nothing that the browser has kept changes it.
function stateOf(article) {
  const findings = findingsOf(article);
  const places = placed(findings, "final" in article.dataset ? [] : dismissalsOf(findings));
  return { findings, places, claims: standing(findings, places) };
}

function claimOn(mark, claims) {
  const at = Number(mark.dataset.start);
  return claims.find(({ span }) => span[0] <= at && at < span[1]);
}

function recolour(article, claims) {
  let before;
  for (const mark of marksOf(article)) {
    const claim = claimOn(mark, claims);
    mark.className = claim ? `c${((claim.source - 1) % COLOURS) + 1}` : "dismissed";
    if (claim) {
      mark.dataset.rank = claim.source;
      mark.classList.toggle(claim.use, claim.use !== "copied");
      mark.classList.toggle("first", mark.previousSibling?.nodeName !== "MARK" || before?.source !== claim.source);
    }
    before = claim;
  }
}

function revise(article) {
  const { findings, places, claims } = stateOf(article);
  const list = article.querySelector(".dismissals");
  if (!places.size && list.hidden) return;
  for (const part of article.querySelectorAll("[data-place]")) {
    part.classList.toggle("dismissed", places.has(part.dataset.place));
  }
  for (const box of article.querySelectorAll(".dismiss input")) box.checked = places.has(box.value);
  for (const field of article.querySelectorAll("[data-note]")) {
    field.hidden = !places.has(field.dataset.note);
    if (field !== document.activeElement) field.value = places.get(field.dataset.note)?.note ?? "";
  }
  recolour(article, claims);

  const figures = `#${article.id} [data-use], [data-article="${article.id}"] [data-use]`;
  for (const figure of article.closest("main").querySelectorAll(figures)) {
    const { use, within } = figure.dataset;
    const [before, after] = [findings.claims, claims].map((some) => shareOf(findings, some, use, JSON.parse(within ?? null)));
    figure.textContent = !figure.matches(".after") ? percent(after) : after === before ? "" : ` → ${percent(after)}`;
  }
  listDismissals(list.querySelector("ul"), findings, places);
  list.querySelector(".not-kept").hidden = !unkept.has(findings.key);
  article.querySelector(".revised").hidden = list.hidden = !places.size;
}

function reviseArticles(root) {
  root.querySelectorAll("article[data-findings]:not([data-final])").forEach(revise);
}

function decide(article, place) {
  const { key, submission, sources } = findingsOf(article);
  const [rank, number] = place.split("-");
  const note = article.querySelector(`[data-note="${place}"]`).value.trim() || undefined;
  const dismissal = { submission, source: sources[rank - 1].id, passage: sources[rank - 1].passages[number - 1], note };
  const isDismissed = article.querySelector(`.dismiss input[value="${place}"]`).checked;
  const changes = { [subjectOf(dismissal)]: isDismissed ? dismissal : null };
  keepChanges(key, changes);
  tableFrame?.contentWindow.postMessage({ key, changes }, "*");
  revise(article);
  article.dispatchEvent(new Event("decided", { bubbles: true }));
}

// A copy of this element, which holds the reader's dismissals wherever it is opened.
function withDecisions(element) {
  const copy = element.cloneNode(true);
  for (const article of copy.querySelectorAll("article[data-findings]")) {
    const findings = JSON.parse(article.dataset.findings);
    article.dataset.findings = JSON.stringify({ ...findings, dismissals: dismissalsOf(findings) });
  }
  return copy;
}

// Firefox gives each file on disk a storage of its own. So the class's table is opened unseen, and told.
function frameTable() {
  const link = document.getElementById("to-table");
  if (!link || location.protocol !== "file:") return null;
  const frame = Object.assign(document.createElement("iframe"), { src: link.href, hidden: true });
  const { key } = findingsOf(document.querySelector("article"));
  frame.onload = () => frame.contentWindow.postMessage({ key, changes: changesUnder(key) }, "*");
  return document.body.appendChild(frame);
}

function bringForward(element) {
  if (!element) return;
  element.closest("details").open = true;
  document.querySelector(".current")?.classList.remove("current");
  element.classList.add("current");
  element.tabIndex = -1;
  element.scrollIntoView({ block: element.offsetHeight > innerHeight / 2 ? "start" : "center" });
  element.focus({ preventScroll: true });
}

const tableFrame = frameTable();
whenDecisionsMayDiffer(() => reviseArticles(document));

document.addEventListener("input", ({ target }) => {
  const article = target.closest("article");
  if (article) decide(article, target.dataset.note ?? target.value);
});

document.addEventListener("click", (event) => {
  const chosen = event.target.closest("[data-start], a.name, [data-action=save-page]");
  const article = chosen?.closest("article");
  if (!article) return;
  if (chosen.matches("a")) event.preventDefault();
  if (chosen.matches("button")) {
    const name = decodeURIComponent(location.pathname.split("/").at(-1));
    download(name, `<!doctype html>\n${withDecisions(document.documentElement).outerHTML}`, "text/html");
  } else if (chosen.matches("a.name")) {
    bringForward(document.getElementById(chosen.hash.slice(1)));
  } else if (chosen.matches("a")) {
    bringForward(marksOf(article).find((mark) => Number(mark.dataset.start) >= Number(chosen.dataset.start)));
  } else if (getSelection().isCollapsed) {
    const claim = claimOn(chosen, stateOf(article).claims);
    bringForward(claim && document.getElementById(`${article.id}-s${claim.source}-${claim.passage}`));
  }
});

addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details:not([open])");
  for (const part of folded) part.open = true;
  addEventListener("afterprint", () => folded.forEach((part) => (part.open = false)), { once: true });
});
