// The editor keeps browsers from restoring its boxes on Back. If a save never arrived, as when the
// network fails or a proxy asks for a login, this restores them, with the revision they belong to.

{
  const KEY = "faultbook.unsent";
  const editor = document.getElementById("editor");
  if (document.querySelector(".messagelist .success")) sessionStorage.removeItem(KEY);

  editor?.addEventListener("formdata", ({ formData }) => {
    const boxes = [...formData].filter(([name]) => !/^(_|csrf|part$)/.test(name));
    try {
      sessionStorage.setItem(KEY, JSON.stringify({ action: editor.action, boxes }));
    } catch {
      sessionStorage.removeItem(KEY); // too large to keep, and an older text would mislead
    }
  });

  const unsent = JSON.parse(sessionStorage.getItem(KEY));
  const isReturn = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  if (editor && isReturn && unsent?.action === editor.action) {
    for (const [name, value] of unsent.boxes) {
      // A row that was added while typing is not on the page yet; the trial brings its boxes.
      const box = editor.elements[name] ?? editor.appendChild(carrier(name));
      if (box.type === "checkbox") box.checked = true;
      else box.value = value;
    }
    addEventListener("load", () => editor.dispatchEvent(new Event("input")));
  }

  function carrier(name) {
    return Object.assign(document.createElement("input"), { type: "hidden", name, className: "carrier" });
  }
}
