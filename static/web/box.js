// The home page's box: dropped and pasted files, Ctrl+Enter, and the progress of a big upload.
(() => {
  "use strict";
  const form = document.getElementById("box");
  const { log: text, file: picker, baseline } = form.elements;
  const list = form.querySelector(".chosen-files");
  const sending = form.querySelector(".sending");
  const [progress, progressLabel] = sending.children;
  const error = document.getElementById("box-error");
  const BIG_UPLOAD = 2 ** 20;
  const box = { body: document.body, title: document.title };
  let files = [...picker.files];
  let busy = false;

  function sizeOf(bytes) {
    if (bytes >= 2 ** 20) return `${(bytes / 2 ** 20).toFixed(1)} MB`;
    return `${Math.ceil(bytes / 1024)} KB`;
  }

  function chip(file) {
    const item = document.createElement("li");
    const remove = document.createElement("button");
    remove.type = "button";
    remove.className = "plain";
    remove.textContent = "×";
    remove.setAttribute("aria-label", `${form.dataset.remove} ${file.name}`);
    remove.addEventListener("click", () => {
      choose(files.filter((each) => each !== file));
      picker.focus();
    });
    item.append(`${file.name} · ${sizeOf(file.size)}`, remove);
    return item;
  }

  function listOf(chosen) {
    const transfer = new DataTransfer();
    for (const file of chosen) transfer.items.add(file);
    return transfer.files;
  }

  function choose(chosen) {
    const identity = (file) => [file.name, file.size, file.lastModified].join();
    files = [...new Map(chosen.map((file) => [identity(file), file])).values()];
    picker.files = listOf(files);
    list.replaceChildren(...files.map(chip));
    list.hidden = !files.length;
  }

  function setBusy(label) {
    busy = Boolean(label);
    sending.hidden = !busy;
    progressLabel.textContent = label;
    progress.removeAttribute("value");
  }

  function refuse(sentence) {
    setBusy("");
    error.textContent = sentence;
    error.hidden = false;
  }

  // Only XMLHttpRequest reports an upload's progress, so its answer is put in place by hand.
  function upload() {
    const request = new XMLHttpRequest();
    request.upload.addEventListener("progress", ({ loaded, total }) => {
      progress.value = loaded / total;
    });
    request.upload.addEventListener("load", () => setBusy(form.dataset.reading));
    request.addEventListener("error", () => refuse(document.body.dataset.offline));
    request.addEventListener("load", () => {
      const page = request.response;
      if (page?.querySelector("main.result")) return openResult(page);
      if (request.status === 413) return refuse(form.dataset.tooLarge);
      const reasons = page?.querySelectorAll("#box-error, .slip > :is(h1, .lede)") ?? [];
      const sentence = [...reasons].map((each) => each.textContent).join(" · ");
      refuse(sentence || document.body.dataset.offline);
    });
    request.open("POST", form.action);
    request.responseType = "document";
    request.send(new FormData(form));
  }

  // The result lives in its entry of this tab's history, so Back, Forward and a reload find it.
  function openResult(page) {
    setBusy("");
    history.pushState({ result: page.documentElement.outerHTML }, "", form.action);
    showEntry();
    scrollTo(0, 0);
  }

  let shownResult;
  function showEntry() {
    const result = history.state?.result;
    // A link to a line makes an entry with no state, within the result that is shown.
    if (!result && shownResult && location.hash) {
      return history.replaceState({ result: shownResult }, "");
    }
    if (result === shownResult) return;
    shownResult = result;
    const { body, title } = result ? new DOMParser().parseFromString(result, "text/html") : box;
    document.body = body;
    document.title = title;
    document.dispatchEvent(new Event("faultbook:shown"));
    document.getElementById("main").focus({ preventScroll: true });
  }

  form.addEventListener("submit", (event) => {
    const all = [...files, ...baseline.files];
    const size = all.reduce((sum, file) => sum + file.size, new Blob([text.value]).size);
    if (busy) return event.preventDefault();
    error.hidden = true;
    // An archive is a little bigger than what it holds; the server has the last word on those.
    if (size > Number(form.dataset.limit) + (all.length ? BIG_UPLOAD : 0)) {
      event.preventDefault();
      refuse(form.dataset.tooLarge);
    } else if (size > BIG_UPLOAD || all.length) {
      event.preventDefault();
      setBusy(`${form.dataset.sending} ${sizeOf(size)}`);
      upload();
    }
  });

  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.isComposing) {
      event.preventDefault();
      form.requestSubmit();
    }
  });

  picker.addEventListener("change", () => choose([...files, ...picker.files]));

  // An office program copies a picture of its text along with the text, which is the better one.
  document.addEventListener("paste", (event) => {
    const pasted = [...event.clipboardData.files];
    if (!form.isConnected || !pasted.length) return;
    const copied = event.clipboardData.getData("text/plain").trim();
    if (copied && !pasted.some((file) => copied.includes(file.name))) return;
    event.preventDefault();
    choose([...files, ...pasted]);
  });

  // The whole page takes a drop, or a near miss would make the browser leave for the file.
  for (const name of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(name, (event) => {
      if (event.target === baseline) return form.classList.remove("dropping");
      if (!form.isConnected || !event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      form.classList.toggle("dropping", name === "dragover");
      if (name === "drop") addDropped(event.dataTransfer);
    });
  }

  async function addDropped(transfer) {
    const items = [...transfer.items].filter((item) => item.kind === "file");
    const found = items.map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry?.isDirectory ? filesIn(entry) : item.getAsFile();
    });
    const dropped = (await Promise.all(found)).flat();
    choose([...files, ...dropped]);
  }

  async function filesIn(entry) {
    if (entry.isFile) {
      const file = await new Promise((done, fail) => entry.file(done, fail));
      // Its folders tell which host it is from.
      return [new File([file], entry.fullPath.slice(1), { lastModified: file.lastModified })];
    }
    const reader = entry.createReader();
    const found = [];
    for (;;) {
      const batch = await new Promise((done, fail) => reader.readEntries(done, fail));
      if (!batch.length) return found;
      for (const each of batch) found.push(...(await filesIn(each)));
    }
  }

  // What was pasted and chosen stays across the language switch, in this tab alone.
  document.querySelector(".language").addEventListener("click", async (event) => {
    if (!text.value && !files.length && !baseline.files.length) return;
    event.preventDefault();
    await fetch(event.target.href, { redirect: "manual" });
    history.replaceState({ text: text.value, files, good: [...baseline.files] }, "", form.action);
    location.reload();
  });
  if (history.state?.files) {
    ({ text: text.value, files } = history.state);
    baseline.files = listOf(history.state.good);
    history.replaceState(null, "");
  }
  // Files that will be sent are never hidden.
  const comparison = baseline.closest("details");
  comparison.open ||= baseline.files.length > 0;
  comparison.addEventListener("toggle", () => comparison.open || (baseline.value = ""));
  choose(files);
  window.addEventListener("popstate", showEntry);
  showEntry();
})();
