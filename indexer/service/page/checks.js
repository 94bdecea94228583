// The queue of checks, which are sent one at a time. A check is a pasted text, a file, or a class's files.
const maxBytes = (isClass) => Number(document.body.dataset[isClass ? "maxClassBytes" : "maxBytes"]);
const BUSY_PAUSE = 1000;
const HEALTH_PAUSE = 3000;

const state = {
  language: localStorage.getItem("language") ?? (navigator.language.startsWith("en") ? "en" : "vi"),
  token: sessionStorage.getItem("token") ?? "",
  needsToken: false,
  health: {},
  checks: JSON.parse(sessionStorage.getItem("checks")) ?? [],
  isSending: false,
  showsNext: false,
};

const isUnderWay = (check) => !["done", "failed"].includes(check.stage);
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// Every reply is lines of JSON. The last is the outcome, and a reply that is cut short has none.
function call(path, body = null, onSent = null, onLine = () => {}) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    let [read, last] = [0, {}];
    request.open(body ? "POST" : "GET", path);
    if (state.token) request.setRequestHeader("Authorization", `Bearer ${state.token}`);
    if (body) request.setRequestHeader("Content-Type", "application/octet-stream");
    request.upload.onprogress = onSent;
    request.onprogress = () => {
      if (!request.getResponseHeader("Content-Type")?.includes("json")) return; // a proxy has answered
      const text = request.responseText;
      for (let end; (end = text.indexOf("\n", read)) >= 0; read = end + 1) onLine((last = JSON.parse(text.slice(read, end))));
    };
    request.onloadend = () => {
      request.onprogress();
      const isOutcome = last.code || last.status || last.documents || last.folder;
      resolve(isOutcome ? last : { code: request.status === 413 ? "too_large" : "unreachable" });
    };
    request.send(body);
  });
}

// While the index is down this asks again by itself. When it is back, what failed for that is sent again.
async function askHealth() {
  const wasDown = state.health.code === "store_failed";
  state.health = await call("health");
  clearTimeout(askHealth.again);
  if (state.health.code) askHealth.again = setTimeout(askHealth, HEALTH_PAUSE);
  else state.needsToken = state.health.documents === undefined;
  resend((check) => wasDown && !state.health.code && check.failure?.code === "store_failed");
}

// Of several that are added together, the first to be done is shown.
function add(given) {
  if (!state.checks.some(isUnderWay)) state.showsNext = true;
  state.checks.push({ ...given, id: Math.random(), stage: "waiting" });
}

function resend(isWanted) {
  for (const check of state.checks) if (!isUnderWay(check) && isWanted(check)) check.stage = "waiting";
  sendWaiting();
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

// The service keeps no class, so a review is asked for whole each time, with the decisions as they now stand.
function requestOf(check) {
  const query = new URLSearchParams({ language: state.language, name: check.opening ? "" : check.name });
  if (!check.files) return [`report?${query}`, check.body];
  const files = { ...check.files };
  if (check.pages) files.decisions = new File([JSON.stringify(decisionsIn(viewOf(check)))], "decisions.json");
  const extras = ["roster", "ignore", "decisions"].filter((role) => files[role]);
  for (const role of extras) query.set(role, `${files[role].size}:${files[role].name}`);
  return [`review?${query}`, new Blob([files.submissions, ...extras.map((role) => files[role])])];
}

async function send(check) {
  const update = (changes) => drawProgress(Object.assign(check, changes));
  const [[path, body], language, pages] = [requestOf(check), state.language, {}];
  if (body.size > maxBytes(check.files)) return update({ stage: "failed", failure: { code: "too_large" } });
  update({ stage: "sending", done: 0, total: 1, failure: null });
  const reply = await call(
    path,
    body,
    ({ loaded, total }) => update({ stage: loaded < total ? "sending" : "checking", done: loaded, total }),
    (line) => (line.page ? (pages[line.page] = line.html) : line.stage && update(line)),
  );
  if (reply.code === "busy" || reply.code === "bad_token") {
    update({ stage: "waiting" });
    state.needsToken = reply.code === "bad_token";
    if (!state.needsToken) await pause(BUSY_PAUSE);
  } else if (language !== state.language && !reply.documents) {
    update({ stage: "waiting" });
  } else if (reply.code) {
    update({ stage: "failed", failure: reply });
    if (reply.code === "store_failed") askHealth();
  } else {
    const { onDone } = check;
    views.delete(check);
    update({ stage: "done", onDone: null, ...(check.files ? { pages, folder: reply.folder } : { html: reply.html }) });
    keepReports();
    if (state.showsNext) show(check, TABLE, "results");
    onDone?.();
  }
}

// The reports of texts outlast a reload, if the tab has room for them, and end with the tab.
function keepReports() {
  const reports = state.checks.filter((check) => check.html);
  try {
    sessionStorage.setItem("checks", JSON.stringify(reports, (key, value) => (key === "body" ? undefined : value)));
  } catch {
    // The earlier ones stay.
  }
}
