// Showing a check's pages inside this one, so that they print, link and go back as any page does.
const TABLE = "index.html";
const views = new WeakMap(); // by check, and then by a page's HTML

const htmlOf = (check, path = TABLE) => (check.files ? check.pages?.[path] : check.html?.[state.language]);

// What stands before a page's content, the content, and what follows it. Users' text in it is escaped.
function partsOf(html) {
  const [start, end] = [html.indexOf("<body>") + "<body>".length, html.lastIndexOf("<script>")];
  return [html.slice(0, start), html.slice(start, end), html.slice(end)];
}

// A page's content as elements, with the reader's decisions applied.
function viewOf(check, path = TABLE) {
  const html = htmlOf(check, path);
  if (!views.has(check)) views.set(check, new Map());
  const own = views.get(check);
  if (!own.has(html)) own.set(html, Object.assign(document.createElement("div"), { innerHTML: partsOf(html)[1] }));
  const view = own.get(html);
  reviseArticles(view);
  reviseTable(view);
  return view;
}

// The browser's history says what is being read.
function shown() {
  const check = state.checks.find(({ id }) => id === history.state?.id);
  return check && htmlOf(check, history.state.path) ? { check, path: history.state.path } : null;
}

function show(check, path = TABLE, top = "reading") {
  const isNew = shown() && (shown().check !== check || shown().path !== path);
  history[isNew ? "pushState" : "replaceState"]({ id: check.id, path }, "");
  state.showsNext = false;
  draw();
  document.getElementById(top).scrollIntoView();
}

// The workbook and the students' copies are made by the service, which must first be told the decisions.
function whenUpToDate(check, action) {
  if (!check.files || (check.stage === "done" && !viewOf(check).querySelector("tr.pending"))) return action();
  check.onDone = () => whenUpToDate(check, action);
  resend((one) => one === check);
}

const stemOf = (name) => name.split("/").at(-1).replace(/\.\w+$/, "");

function savePage({ check, path }) {
  whenUpToDate(check, () => {
    const [before, , after] = partsOf(htmlOf(check, path));
    const name = check.files ? `${stemOf(path)}.html` : `${stemOf(check.name)}.trunglap.html`;
    download(name, before + withDecisions(viewOf(check, path)).innerHTML + after, "text/html");
  });
}

function saveFolder({ check }) {
  whenUpToDate(check, () => {
    const bytes = Uint8Array.from(atob(check.folder), (letter) => letter.charCodeAt(0));
    download(`${stemOf(check.name)}.trunglap.zip`, bytes, "application/zip");
  });
}

// A report's links are those of its folder. This listens last, after the report's own script.
addEventListener("click", (event) => {
  if (event.target.matches("[data-action=apply-decisions]")) whenUpToDate(shown().check, () => {});
  const link = event.target.closest("#report a:not([target])");
  if (!link || event.defaultPrevented) return;
  event.preventDefault();
  const { check } = shown();
  const path = decodeURIComponent(link.getAttribute("href")).replace("../", "");
  if (path.startsWith("#")) document.getElementById(path.slice(1)).scrollIntoView();
  else if (path.startsWith("students/")) whenUpToDate(check, () => show(check, path));
  else show(check, path);
});
