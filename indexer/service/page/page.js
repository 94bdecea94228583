// Files are sent one at a time. All that is shown is drawn from `state`, and set as text, never as markup.
const byId = (id) => document.getElementById(id);
const LABELS = JSON.parse(byId("labels").textContent);
const MAX_BYTES = Number(document.body.dataset.maxBytes);
const BUSY_PAUSE = 1000;

const state = {
  language: localStorage.getItem("language") ?? (navigator.language.startsWith("en") ? "en" : "vi"),
  token: sessionStorage.getItem("token") ?? "",
  needsToken: false,
  health: null,
  checks: [], // each has a name, a body, a stage and a row; then a reply, or a failure
  shown: null,
  framed: null,
  isSending: false,
};

function label(key, values = {}) {
  const all = { limit: MAX_BYTES / 1e6, ...values };
  return LABELS[state.language][key].replace(/{(\w+)}/g, (_, name) => all[name].toLocaleString(state.language));
}

// As in the report, a share is never rounded to none or to all.
function percent(share) {
  const whole = Math.round(100 * share);
  if (share > 0 && whole === 0) return "<1%";
  return share < 1 && whole === 100 ? ">99%" : `${whole}%`;
}

function call(method, path, body = null, onProgress = null) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open(method, path);
    request.responseType = "json";
    if (state.token) request.setRequestHeader("Authorization", `Bearer ${state.token}`);
    if (body) request.setRequestHeader("Content-Type", "application/octet-stream");
    request.upload.onprogress = onProgress;
    request.onloadend = () => {
      const ok = request.status === 200 && request.response !== null;
      const code = request.status === 413 ? "too_large" : "unreachable"; // where a proxy answered
      resolve({ ok, reply: request.response ?? { code } });
    };
    request.send(body);
  });
}

async function askHealth() {
  const { ok, reply } = await call("GET", "health");
  state.health = ok ? reply : { failure: reply.code };
  if (ok) state.needsToken = reply.documents === undefined;
  draw();
  sendWaiting();
}

// `opening` is how a pasted text begins. A file has none.
function add(name, body, opening = null) {
  const row = byId("check-row").content.firstElementChild.cloneNode(true);
  const check = { name, body, opening, row, stage: "waiting" };
  row.querySelector("button").onclick = () => (check.reply ? show(check) : retry(check));
  if (!state.checks.some(isUnderWay)) state.shown = null;
  state.checks.push(check);
  byId("checks").append(row);
  requestAnimationFrame(() => row.scrollIntoView({ block: "nearest" }));
}

const isUnderWay = (check) => !["done", "failed"].includes(check.stage);

function retry(check) {
  check.stage = "waiting";
  sendWaiting();
}

function show(check) {
  state.shown = check;
  draw();
  byId("reading").scrollIntoView({ behavior: "smooth" });
}

async function sendWaiting() {
  draw();
  if (state.isSending) return;
  state.isSending = true;
  let check;
  while (!state.needsToken && (check = state.checks.find((one) => one.stage === "waiting"))) {
    await send(check);
    draw();
  }
  state.isSending = false;
}

async function send(check) {
  const update = (changes) => drawRow(Object.assign(check, changes));
  if (check.body.size > MAX_BYTES) return update({ stage: "failed", failure: { code: "too_large" } });
  update({ stage: "sending", sent: 0 });
  const path = check.opening ? "report" : `report?name=${encodeURIComponent(check.name)}`;
  const { ok, reply } = await call("POST", path, check.body, ({ loaded, total }) =>
    update({ stage: loaded < total ? "sending" : "checking", sent: loaded / total }),
  );
  if (ok) {
    update({ stage: "done", reply });
    state.shown ??= check;
  } else if (reply.code === "busy" || reply.code === "bad_token") {
    update({ stage: "waiting" });
    state.needsToken = reply.code === "bad_token";
    await new Promise((resolve) => setTimeout(resolve, state.needsToken ? 0 : BUSY_PAUSE));
  } else {
    update({ stage: "failed", failure: reply });
  }
}

function outcomeOf({ documents }) {
  const sharing = documents.filter((one) => one.verdict !== null);
  if (documents.length > 1) return label("several", { count: sharing.length, total: documents.length });
  return sharing.length ? label("copied", { share: percent(sharing[0].copied) }) : label("no_copies");
}

function notesOf({ stage, reply, failure }) {
  if (stage === "failed") return [failure.code in LABELS.en && label(failure.code), failure.error].filter(Boolean);
  if (stage !== "done") return [];
  const warnings = reply.documents.flatMap((one) => one.warnings.map(({ message }) => `${one.name}: ${message}`));
  return [
    ...reply.rejected.map((cause) => `${label("unread")}: ${cause}`),
    ...warnings.map((warning) => `${label("warning")}: ${warning}`),
  ];
}

const nameOf = (check) => (check.opening ? `${label("pasted")}: ${check.opening}…` : check.name);

function drawRow(check) {
  const { row, stage, reply } = check;
  const [name, outcome, button, notes] = row.children;
  row.ariaCurrent = String(check === state.shown);
  name.textContent = nameOf(check);
  outcome.textContent = stage === "done" ? outcomeOf(reply) : label(stage, { share: percent(check.sent ?? 0) });
  outcome.classList.toggle("failure", stage === "failed");
  outcome.classList.toggle("found", stage === "done" && reply.documents.some((one) => one.verdict !== null));
  button.hidden = isUnderWay(check) || (stage === "failed" && ["too_large", "bad_input"].includes(check.failure.code));
  button.textContent = label(reply ? "show" : "retry");
  notes.replaceChildren(...notesOf(check).map((note) => Object.assign(document.createElement("li"), { textContent: note })));
}

function drawReport() {
  const html = state.shown?.reply.html[state.language] ?? null;
  byId("reading").hidden = html === null;
  if (html === null) return;
  byId("report-name").textContent = byId("report").title = `${label("report")} · ${nameOf(state.shown)}`;
  byId("save").download = `${state.shown.name.replace(/\.\w+$/, "")}.trunglap.html`;
  if (html === state.framed) return;
  state.framed = html;
  URL.revokeObjectURL(byId("save").href);
  byId("save").href = byId("report").src = URL.createObjectURL(new Blob([html], { type: "text/html" }));
}

function libraryNote() {
  const { failure, documents } = state.health ?? {};
  if (failure) return label(failure === "store_failed" ? failure : "unreachable");
  if (documents === undefined) return "";
  return label(documents ? "library" : "empty_library", { count: documents });
}

function draw() {
  document.documentElement.lang = state.language;
  document.title = `${label("heading")} · trunglap`;
  for (const element of document.querySelectorAll("[data-label]")) element.textContent = label(element.dataset.label);
  for (const button of document.querySelectorAll("[data-language]")) {
    button.ariaPressed = String(button.dataset.language === state.language);
  }
  byId("library").textContent = libraryNote();
  byId("sign-in").hidden = !state.needsToken;
  byId("token-error").textContent = state.token ? label("bad_token") : "";
  byId("check").disabled = !byId("text").value.trim();

  const [total, done] = [state.checks.length, state.checks.filter((check) => !isUnderWay(check)).length];
  byId("results").hidden = !total;
  byId("progress-text").textContent = label("progress", { done, total });
  Object.assign(byId("progress"), { max: total || 1, value: done, hidden: done === total });
  if (!done) byId("progress").removeAttribute("value");
  state.checks.forEach(drawRow);
  drawReport();
}

function addFiles(files) {
  for (const file of files) add(file.name, file);
  sendWaiting();
}

for (const button of document.querySelectorAll("[data-language]")) {
  button.onclick = () => {
    localStorage.setItem("language", (state.language = button.dataset.language));
    draw();
  };
}
byId("text").oninput = () => (byId("check").disabled = !byId("text").value.trim());
byId("input").onsubmit = (event) => {
  event.preventDefault();
  const text = byId("text").value;
  add("text", new Blob([text]), [...text.trim().slice(0, 100)].slice(0, 40).join(""));
  sendWaiting();
};
byId("sign-in").onsubmit = (event) => {
  event.preventDefault();
  // A header takes only plain letters. Any other makes a wrong token, not an exception.
  sessionStorage.setItem("token", (state.token = byId("token").value.trim().replace(/[^!-~]/g, "?")));
  askHealth();
};
byId("files").onchange = ({ target }) => {
  addFiles([...target.files]);
  target.value = "";
};
document.ondragover = (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dragging");
};
document.ondragleave = () => document.body.classList.remove("dragging");
document.ondrop = (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  document.body.classList.remove("dragging");
  addFiles([...event.dataTransfer.files]);
};

draw();
askHealth();
