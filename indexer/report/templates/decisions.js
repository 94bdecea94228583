// A reader's dismissals, and the shares that they leave. An element's `data-findings` has one text's sources,
// their claims, and the dismissals that the page was written with. The browser keeps the reader's changes to those.
const WORDINGS = ["copied", "reworded", "translated"];
const unkept = new Map(); // stands in where the browser refuses to store

// As Labels.percent does it: rounding never turns some into none, or most into all.
function percent(share) {
  if (share > 0 && share < 0.0095) {
    const tenths = Math.max(Math.round(share * 1000), 1) / 10;
    return `${share < 0.001 ? "<" : ""}${tenths.toLocaleString(document.documentElement.lang, { minimumFractionDigits: 1 })}%`;
  }
  return `${Math.min(Math.round(share * 100), share > 1 - 1e-9 ? 100 : 99)}%`;
}

function findingsOf(element) {
  const findings = JSON.parse(element.dataset.findings);
  const claims = findings.claims.map(([source, passage, use, span, syllables]) => ({ source, passage, use, span, syllables }));
  return { ...findings, claims };
}

const subjectOf = ({ source, passage }) => JSON.stringify([source, passage ?? null]);

// By subject: a dismissal, or null for one that was taken back.
function changesUnder(key) {
  try {
    return unkept.get(key) ?? JSON.parse(localStorage.getItem(`decisions ${key}`)) ?? {};
  } catch {
    return {};
  }
}

function keepChanges(key, changes) {
  const all = { ...changesUnder(key), ...changes };
  try {
    localStorage.setItem(`decisions ${key}`, JSON.stringify(all));
  } catch {
    unkept.set(key, all);
  }
}

function dismissalsOf({ key, dismissals }) {
  const written = Object.fromEntries(dismissals.map((one) => [subjectOf(one), one]));
  return Object.values({ ...written, ...changesUnder(key) }).filter(Boolean);
}

// By place, which is a source's rank, or its rank and the number of one of its passages.
function placed({ sources }, dismissals) {
  const bySubject = new Map(dismissals.map((one) => [subjectOf(one), one]));
  const places = new Map();
  sources.forEach(({ id, passages }, index) => {
    [null, ...passages].forEach((passage, number) => {
      const found = bySubject.get(subjectOf({ source: id, passage }));
      if (found) places.set(number ? `${index + 1}-${number}` : `${index + 1}`, found);
    });
  });
  return places;
}

const standing = ({ claims }, places) =>
  claims.filter(({ source, passage }) => !places.has(`${source}`) && !places.has(`${source}-${passage}`));

// As `syllables_used` does it. `use` may also be `from_library` or `from_peers`.
function shareOf({ size, sources }, claims, use, within = null) {
  const origin = { from_library: "library", from_peers: "classmate" }[use];
  const count = (...uses) => {
    const runs = claims.filter((one) => uses.includes(one.use) && (!origin || sources[one.source - 1].origin === origin));
    let [total, reached] = [0, within?.[0] ?? 0];
    for (const [first, end] of runs.map((one) => one.syllables).sort((a, b) => a[0] - b[0])) {
      total += Math.max(Math.min(end, within?.[1] ?? end) - Math.max(first, reached), 0);
      reached = Math.max(reached, end);
    }
    return total;
  };
  const closer = WORDINGS.slice(0, Math.max(WORDINGS.indexOf(use), 0));
  const syllables = count(...closer, origin ? "copied" : use) - count(...closer);
  return syllables / (within ? within[1] - within[0] : size);
}

function listDismissals(list, { sources }, places) {
  const items = [...places].map(([place, { note }]) => {
    const [rank, number] = place.split("-");
    const passage = number ? `, ${list.dataset.passageLabel.replace("#", number)}` : "";
    const name = Object.assign(document.createElement("bdi"), { textContent: sources[rank - 1].name });
    const item = document.createElement("li");
    item.append(name, passage, note ? ` — ${note}` : "");
    return item;
  });
  list.replaceChildren(...items);
}

function download(name, content, type) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Going back may show a page as it was left, and another tab may have decided meanwhile.
function whenDecisionsMayDiffer(redraw) {
  for (const event of ["pageshow", "storage", "focus"]) addEventListener(event, redraw);
}
