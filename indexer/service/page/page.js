// The forms and the list of checks. All is drawn from `state`, and names are set as text, never as markup.
const byId = (id) => document.getElementById(id);
const LABELS = JSON.parse(byId("labels").textContent);
const classInputs = [...byId("class-input").querySelectorAll("input")];
const rows = new WeakMap(); // by check

function label(key, values = {}) {
  const all = { limit: maxBytes() / 1e6, class_limit: maxBytes(true) / 1e6, ...values };
  return LABELS[state.language][key].replace(/{(\w+)}/g, (_, name) => all[name].toLocaleString(state.language));
}

const nameOf = (check) => (check.opening ? `${label("pasted")}: ${check.opening}…` : check.name);
const wordsOf = (element) => element.textContent.replace(/\s+/g, " ").replace(/^ ?—/, "").trim();
const progressOf = ({ stage, done, total }) =>
  label(stage in LABELS.en ? stage : "checking", { done, total, share: percent(done / total || 0) });

// A row is read off its own report, so the two cannot disagree.
function outcomeOf(view) {
  const table = rowsOf(view);
  if (table.length) {
    const count = Number(view.querySelector("#with-copies").textContent);
    return { count, words: label("class_outcome", { count, total: table.length }) };
  }
  const articles = [...view.querySelectorAll("article[data-findings]")];
  const shares = articles.map((article) => {
    const { findings, claims } = stateOf(article);
    return WORDINGS.map((use) => ({ use, share: shareOf(findings, claims, use) })).filter(({ share }) => share);
  });
  const count = shares.filter((own) => own.length).length;
  if (articles.length > 1) return { count, words: label("several", { count, total: articles.length }) };
  if (count) return { count, words: shares[0].map(({ use, share }) => label(use, { share: percent(share) })).join(", ") };
  if (view.querySelector(".unchecked")) return { count, words: wordsOf(view.querySelector(".unchecked")) };
  return { count, words: view.querySelector(".comparison") ? label("copied", { share: percent(0) }) : label("no_copies") };
}

function notesOf(view) {
  const isSeveral = view.querySelector("#overview");
  const notes = view.querySelectorAll(`.card > .warning, article > .warning${isSeveral ? ", .unchecked" : ""}`);
  return [...notes].map((note) => {
    const name = isSeveral && note.closest("article")?.querySelector("h2");
    return name ? `${wordsOf(name)}: ${wordsOf(note)}` : wordsOf(note);
  });
}

// The service words only bad input in the page's language.
const causeOf = ({ failure: { code, error }, files }) =>
  code === "bad_input" ? error : label(code in LABELS.en ? code : "fault", { limit: maxBytes(files) / 1e6 });

function rowOf(check) {
  if (!rows.has(check)) {
    const row = byId("check-row").content.firstElementChild.cloneNode(true);
    row.querySelector("button").onclick = () => (check.stage === "done" ? show(check) : resend((one) => one === check));
    rows.set(check, byId("checks").appendChild(row));
  }
  return rows.get(check);
}

function drawProgress(check) {
  const { stage, failure } = check;
  const [name, outcome, button, notes] = rowOf(check).children;
  const view = stage === "done" && viewOf(check);
  const { count, words } = view ? outcomeOf(view) : { words: progressOf(check) };
  const said = view ? notesOf(view) : stage === "failed" ? [causeOf(check)] : [];
  rowOf(check).ariaCurrent = String(check === shown()?.check);
  name.textContent = nameOf(check);
  outcome.textContent = words;
  outcome.classList.toggle("failure", stage === "failed");
  outcome.classList.toggle("found", count > 0);
  button.hidden = isUnderWay(check) || ["too_large", "bad_input"].includes(failure?.code);
  button.textContent = label(view ? "show" : "retry");
  notes.replaceChildren(...said.map((textContent) => Object.assign(document.createElement("li"), { textContent })));
  if (check === shown()?.check) byId("updating").textContent = view ? "" : [words, ...said].join(". ");

  const [total, done] = [state.checks.length, state.checks.filter((one) => !isUnderWay(one)).length];
  byId("progress-text").textContent = label("progress", { done, total });
  const value = done + (["Reviewing", "Writing reports"].includes(stage) ? check.done / check.total : 0);
  Object.assign(byId("progress"), { max: total, value, hidden: done === total });
  if (!value) byId("progress").removeAttribute("value");
}

function drawReading() {
  const { check, path } = shown() ?? {};
  byId("reading").hidden = !check;
  if (!check) return;
  const [view, isCopy] = [viewOf(check, path), path.startsWith("students/")];
  if (!view.isConnected) byId("report").replaceChildren(view);
  byId("report-name").textContent = nameOf(check);
  byId("show-table").hidden = !isCopy;
  byId("save").hidden = check.files && !isCopy;
  byId("save-folder").hidden = !check.files;
}

function drawForms() {
  byId("sign-in").hidden = !state.needsToken;
  byId("token-error").textContent = state.token && state.needsToken ? label("bad_token") : "";
  byId("check").disabled = !byId("text").value.trim();
  byId("review").disabled = !classInputs[0].files.length;
  for (const { files, parentElement: picker } of classInputs) {
    picker.classList.toggle("chosen", files.length > 0);
    picker.querySelector("small").textContent = files[0]?.name ?? label(picker.matches(".optional") ? "optional" : "class_kinds");
  }
}

function libraryNote({ code, documents }) {
  if (code) return label(code === "store_failed" ? code : "unreachable");
  return documents === undefined ? "" : label(documents ? "library" : "empty_library", { count: documents });
}

function draw() {
  document.documentElement.lang = state.language;
  document.title = `${label("heading")} · trunglap`;
  for (const element of document.querySelectorAll("[data-label]")) element.textContent = label(element.dataset.label);
  for (const button of byId("languages").children) button.ariaPressed = String(button.lang === state.language);
  byId("library").textContent = libraryNote(state.health);
  byId("results").hidden = !state.checks.length;
  drawForms();
  state.checks.forEach(drawProgress);
  drawReading();
}

function addFiles(files) {
  for (const file of files) add({ name: file.name, body: file });
  sendWaiting();
}

// A file that is dropped on the class's form goes to the place it fell on, or else to the first that takes its kind.
function chooseForClass(files, target) {
  for (const file of files) {
    const takes = (input) => input.accept.split(",").some((suffix) => file.name.toLowerCase().endsWith(suffix));
    const under = files.length === 1 && target.closest(".picker")?.control;
    const choice = new DataTransfer();
    choice.items.add(file);
    (under || classInputs.find((input) => input.accept && takes(input)) || byId("class-input").ignore).files = choice.files;
  }
  drawForms();
}

byId("languages").onclick = ({ target }) => {
  if (!target.matches("button") || target.lang === state.language) return;
  localStorage.setItem("language", (state.language = target.lang));
  resend((check) => check.pages || check.failure?.code === "bad_input");
};
byId("sign-in").onsubmit = (event) => {
  event.preventDefault();
  // A header takes only plain letters. Any other makes a wrong token, not an exception.
  sessionStorage.setItem("token", (state.token = byId("token").value.trim().replace(/[^!-~]/g, "?")));
  state.needsToken = false; // until the service says otherwise, which it cannot while its index is down
  askHealth();
};
byId("forms").oninput = drawForms;
byId("input").onsubmit = (event) => {
  event.preventDefault();
  const text = byId("text").value;
  add({ name: "text", body: new Blob([text]), opening: [...text.trim().slice(0, 100)].slice(0, 40).join("") });
  sendWaiting();
};
byId("files").onchange = ({ target }) => {
  addFiles([...target.files]);
  target.value = "";
};
byId("class-input").onreset = () => setTimeout(drawForms);
byId("class-input").onsubmit = (event) => {
  event.preventDefault();
  const files = Object.fromEntries(classInputs.map((input) => [input.name, input.files[0]]));
  add({ name: files.submissions.name, files });
  event.target.reset(); // or this class's roster would go with the next
  sendWaiting();
};
byId("show-table").onclick = () => show(shown().check);
byId("save").onclick = () => savePage(shown());
byId("save-folder").onclick = () => saveFolder(shown());
document.ondragover = (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dragging");
};
document.ondragleave = () => document.body.classList.remove("dragging");
document.ondrop = (event) => {
  const files = [...event.dataTransfer.files];
  if (!files.length) return;
  event.preventDefault();
  document.body.classList.remove("dragging");
  if (event.target.closest("#class-input")) chooseForClass(files, event.target);
  else addFiles(files);
};
addEventListener("popstate", draw);
addEventListener("decided", () => drawProgress(shown().check));

draw();
askHealth();
