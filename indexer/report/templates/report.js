// Dismissing a source or a passage works the shares out again, from the marks of the whole text.
// Without this script the page still reads and prints, and its sources are still plain links.
const COLOURS = 8;

// As Labels.percent does it: rounding never turns some into none, or most into all.
function percent(share) {
  if (share > 0 && share < 0.01) {
    const tenths = Math.max(share * 100, 0.1).toLocaleString(document.documentElement.lang, {
      minimumFractionDigits: 1,
      maximumFractionDigits: 1,
    });
    return `${share < 0.001 ? "<" : ""}${tenths}%`;
  }
  return `${Math.min(Math.round(share * 100), share > 1 - 1e-9 ? 100 : 99)}%`;
}

const ticked = (article) => [...article.querySelectorAll(".dismiss input:checked")];
const marksOf = (article) => [...article.querySelectorAll(".whole .text mark")];

// Gives a function from a mark to the first claim on it that is not dismissed.
function claimFinder(article) {
  const dismissed = new Set(ticked(article).map((box) => box.value));
  const claims = JSON.parse(article.dataset.claims)
    .map(([source, passage, start, end, reworded]) => ({ source, passage, start, end, reworded }))
    .filter(({ source, passage }) => !dismissed.has(`${source}`) && !dismissed.has(`${source}-${passage}`));
  return (mark) => {
    const at = Number(mark.dataset.start);
    return claims.find(({ start, end }) => start <= at && at < end);
  };
}

function recolour(article) {
  const claimOn = claimFinder(article);
  const syllables = { copied: 0, reworded: 0 };
  let before;
  for (const mark of marksOf(article)) {
    const claim = claimOn(mark);
    mark.className = claim ? `c${((claim.source - 1) % COLOURS) + 1}` : "dismissed";
    if (claim) {
      mark.dataset.rank = claim.source;
      mark.classList.toggle("reworded", claim.reworded);
      mark.classList.toggle("first", mark.previousSibling?.nodeName !== "MARK" || before?.source !== claim.source);
      syllables[claim.reworded ? "reworded" : "copied"] += Number(mark.dataset.syllables);
    }
    before = claim;
  }
  return syllables;
}

function revise(article) {
  const boxes = ticked(article);
  const dismissed = new Set(boxes.map((box) => box.value));
  for (const part of article.querySelectorAll("[data-source], [data-passage]")) {
    part.classList.toggle("dismissed", dismissed.has(part.dataset.source ?? part.dataset.passage));
  }

  const syllables = recolour(article);
  const share = (kind) => percent(syllables[kind] * article.dataset.unit);
  const revised = article.querySelector(".revised");
  revised.querySelector("strong").textContent = share("copied");
  revised.querySelector("output")?.replaceChildren(share("reworded"));
  document.getElementById(`${article.id}-overview`)?.replaceChildren(boxes.length ? ` → ${share("copied")}` : "");

  const list = article.querySelector(".dismissals");
  const items = boxes.map((box) => Object.assign(document.createElement("li"), { textContent: box.dataset.name }));
  list.querySelector("ul").replaceChildren(...items);
  revised.hidden = list.hidden = !boxes.length;
}

function show(element) {
  if (!element) return;
  element.closest("details").open = true;
  document.querySelector(".current")?.classList.remove("current");
  element.classList.add("current");
  element.tabIndex = -1;
  element.scrollIntoView({ block: element.offsetHeight > innerHeight / 2 ? "start" : "center" });
  element.focus({ preventScroll: true });
}

document.addEventListener("change", (event) => revise(event.target.closest("article")));

// A browser may keep the ticks over a reload.
addEventListener("pageshow", () => {
  for (const article of document.querySelectorAll("article:has(input:checked)")) revise(article);
});

document.addEventListener("click", (event) => {
  const chosen = event.target.closest("[data-start], a.name");
  const article = chosen?.closest("article");
  if (!chosen) return;
  if (chosen.matches("a.name")) {
    event.preventDefault();
    show(document.getElementById(chosen.hash.slice(1)));
  } else if (chosen.matches("a")) {
    event.preventDefault();
    show(marksOf(article).find((mark) => Number(mark.dataset.start) >= Number(chosen.dataset.start)));
  } else if (getSelection().isCollapsed) {
    const claim = claimFinder(article)(chosen);
    show(claim && document.getElementById(`${article.id}-s${claim.source}-${claim.passage}`));
  }
});
