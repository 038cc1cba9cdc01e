// The result page: shows the cause first, and sends feedback without leaving the page.
(() => {
  "use strict";

  function showCause() {
    const pane = document.querySelector(".log-lines");
    const line = pane?.querySelector(".line.cause") ?? pane?.querySelector(".line.deciding");
    if (!line || line.offsetTop + line.offsetHeight < pane.clientHeight) return;
    const tops = [...pane.children].map((part) => part.offsetTop);
    pane.scrollTop = tops.find((top) => top >= line.offsetTop - pane.clientHeight / 3);
  }

  // Not every browser opens a fold to reach a link's target.
  document.addEventListener("click", (event) => {
    const link = event.target.closest('a[href^="#"]');
    const fold = link && document.getElementById(link.hash.slice(1))?.closest("details");
    if (fold) fold.open = true;
  });

  document.addEventListener("submit", async (event) => {
    const { target: form, submitter: button } = event;
    const group = button?.closest(".feedback, [data-in-place]");
    if (!group) return;
    event.preventDefault();
    if (group.hasAttribute("aria-busy")) return;
    const body = new FormData(form);
    if (button.name) body.append(button.name, button.value);
    const reply = group.querySelector(".reply");
    let succeeded = false;
    group.setAttribute("aria-busy", "true");
    try {
      const address = button.getAttribute("formaction") ?? form.action;
      const headers = { Accept: "application/json" };
      const response = await fetch(address, { method: "POST", body, headers });
      if (response.headers.get("Content-Type").startsWith("application/json")) {
        const answer = await response.json();
        reply.textContent = answer.message;
        succeeded = response.ok;
      } else {
        // A refusal that came as a whole page, such as an expired form.
        const page = new DOMParser().parseFromString(await response.text(), "text/html");
        reply.textContent = page.querySelector("#box-error, .slip > .lede").textContent;
      }
    } catch {
      reply.textContent = document.body.dataset.offline;
    }
    group.removeAttribute("aria-busy");
    reply.classList.toggle("failed", !succeeded);
    if (!succeeded) return;
    if (button.name) {
      for (const each of group.querySelectorAll("button")) {
        each.setAttribute("aria-pressed", each === button);
      }
    } else {
      button.nextElementSibling.focus();
      button.disabled = true;
    }
  });

  // A note may follow what was sent.
  document.addEventListener("input", ({ target }) => {
    const button = target.closest("[data-in-place]")?.querySelector("button.primary");
    if (button) button.disabled = false;
  });

  // A popover, which needs no script to open, does not hold the focus as a dialog should.
  document.addEventListener("keydown", (event) => {
    const sheet = event.key === "Tab" && document.querySelector(".sheet:popover-open");
    if (!sheet) return;
    const stops = [...sheet.querySelectorAll("textarea, button:enabled")];
    const place = stops.indexOf(document.activeElement);
    const next = place < 0 ? 0 : place + (event.shiftKey ? -1 : 1);
    event.preventDefault();
    stops.at(next % stops.length).focus();
  });

  document.addEventListener("faultbook:shown", showCause);
  showCause();
})();
