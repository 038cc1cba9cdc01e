// Conveniences for the case editor. The server does all the work: this posts the form as the
// "Try" button would, and takes the changed parts from the page that comes back.

const PAUSE_MS = 500;
const form = document.getElementById("editor");
let isUnsaved = "unsaved" in form.dataset;
let timer;
let turns = Promise.resolve();

async function ask(name, value) {
  const sent = new FormData(form);
  sent.set(name, value);
  form.ariaBusy = "true";
  try {
    const response = await fetch(form.action, { method: "POST", body: sent });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (!page.getElementById("editor")) throw new Error(response.statusText);
    if (name !== "_try") takeText(page, sent, name === "_line" ? "signature-" : "logs-");
    takeLiveParts(page);
  } catch {
    const note = Object.assign(document.createElement("p"), {
      className: "note warn",
      textContent: form.dataset.failure,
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
