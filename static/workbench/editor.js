// Conveniences for the case editor. The server does all the work: this posts the form as the
// "Try" button would, and takes the changed parts from the page that comes back.

const PAUSE_MS = 500;
const form = document.getElementById("editor");
let isUnsaved = "unsaved" in form.dataset;
let timer;
let turns = Promise.resolve();

async function post(body) {
  const response = await fetch(form.action, { method: "POST", body });
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

async function ask(name, value) {
  const sent = new FormData(form);
  sent.set(name, value);
  let failure = form.dataset.failure;
  form.ariaBusy = "true";
  try {
    let page = await post(sent);
    // After a new login in another tab, the page that hands the form back has a valid token.
    const token = page.querySelector("#kept:not(:has(#password)) [name=csrfmiddlewaretoken]");
    if (token) {
      sent.set(token.name, (form.elements[token.name].value = token.value));
      page = await post(sent);
    }
    if (page.getElementById("password")) failure = form.dataset.loggedOut;
    if (!page.getElementById("editor")) throw new Error(failure);
    if (name !== "_try") takeText(page, sent, name === "_line" ? "signature-" : "logs-");
    takeLiveParts(page);
  } catch {
    const note = Object.assign(document.createElement("p"), {
      className: "note warn",
      textContent: failure,
    });
    document.getElementById("trial").replaceChildren(note);
  } finally {
    form.ariaBusy = "false";
  }
}

// One at a time, so that a second click builds on the first.
function enqueue(name, value = "") {
  clearTimeout(timer);
  turns = turns.then(() => ask(name, value));
}

function takeText(page, sent, prefix) {
  for (const fresh of page.querySelectorAll(`textarea[name^="${prefix}"]`)) {
    const box = form.elements[fresh.name];
    // What was typed while the answer was on its way wins.
    if (box && box.value === sent.get(fresh.name)) box.value = fresh.value;
  }
}

function takeLiveParts(page) {
  const focused = document.activeElement.id;
  const scrolled = [...form.querySelectorAll(".lines")].map((each) => [each.id, each.scrollTop]);
  for (const fresh of page.querySelectorAll("[data-live]")) {
    const part = document.getElementById(fresh.id);
    for (const each of fresh.querySelectorAll("details[id]")) {
      each.open = document.getElementById(each.id)?.open ?? each.open;
    }
    if (part && part.innerHTML !== fresh.innerHTML) part.replaceChildren(...fresh.childNodes);
  }
  for (const row of page.querySelectorAll("[data-row]")) {
    if (!document.getElementById(row.id)) document.getElementById(row.parentNode.id).append(row);
  }
  for (const carrier of form.querySelectorAll(".carrier")) carrier.remove();
  for (const [id, top] of scrolled) document.getElementById(id)?.scrollTo({ top });
  if (document.activeElement === document.body) {
    document.getElementById(focused)?.focus({ preventScroll: true });
  }
}

form.addEventListener("input", (event) => {
  if (event.target.name === "part") return;
  isUnsaved = true;
  clearTimeout(timer);
  if (event.target.name !== "reason") timer = setTimeout(() => enqueue("_try"), PAUSE_MS);
});

form.addEventListener("submit", (event) => {
  const { name, value } = event.submitter ?? {};
  if (["_try", "_line", "_redact"].includes(name)) {
    event.preventDefault();
    isUnsaved ||= name !== "_try";
    enqueue(name, value);
  } else {
    clearTimeout(timer);
    isUnsaved = false;
  }
});

addEventListener("beforeunload", (event) => {
  if (isUnsaved) event.preventDefault();
});

for (const lines of form.querySelectorAll(".lines")) {
  const first = lines.querySelector('[aria-pressed="true"]');
  if (first) lines.scrollTop = first.offsetTop - lines.clientHeight / 3;
}
