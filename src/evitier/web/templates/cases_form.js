// A case's form: how it is understood as it is typed, and saving without ever leaving what was typed.
const caseForm = byId("case-form");
if (caseForm) {
  const PAUSE_MILLISECONDS = 250;
  const fields = caseForm.elements;
  const typed = (submitter) => new URLSearchParams(new FormData(caseForm, submitter));
  let saved = String(typed());
  let timer;
  let isSending = false;

  const showUnderstanding = (answer) => {
    const fresh = answer.getElementById("understanding");
    if (!fresh.isEqualNode(byId("understanding"))) byId("understanding").replaceWith(fresh);
    byId("announcer").textContent = byId("tally").textContent;
  };

  const understand = async () => {
    const patient = () => new URLSearchParams([...typed()].filter(([name]) => ["disease", "variants", "files", "priors"].includes(name)));
    const body = patient();
    const answer = await ask("/cases/understand", { method: "POST", body });
    if (answer && String(body) === String(patient())) showUnderstanding(answer);
  };

  const suggestDiseases = async () => {
    const text = fields.disease.value;
    const body = new URLSearchParams({ typed: text });
    const response = await fetch("/cases/diseases", { method: "POST", body }).catch(() => null);
    const names = response?.ok ? await response.json() : [];
    if (fields.disease.value !== text) return;
    // A browser shows only the options that hold what was typed, so the label of a synonym repeats it.
    const label = (name) => (name.toLowerCase().includes(text.toLowerCase()) ? "" : `for “${text}”`);
    byId("diseases").replaceChildren(...names.map((name) => new Option(label(name), name)));
  };

  const send = async (submitter) => {
    const response = await fetch(caseForm.action, { method: "POST", body: typed(submitter) }).catch(() => null);
    if (!response) return complain("evitier does not answer. Start it again and save; what you typed stays here.");
    if (response.redirected) {
      saved = String(typed());
      return location.assign(response.url);
    }
    const answer = new DOMParser().parseFromString(await response.text(), "text/html");
    const form = answer.getElementById("case-form");
    complain(form ? "" : (answer.getElementById("problem")?.textContent ?? "That did not work. Try again."));
    if (!form) return;
    caseForm.action = form.getAttribute("action");
    for (const name of ["seen", ...(response.ok ? ["disease", "variants"] : [])]) fields[name].value = form.elements[name].value;
    byId("case-problem").replaceWith(answer.getElementById("case-problem"));
    byId("problem")?.scrollIntoView({ block: "nearest" });
    showUnderstanding(answer);
    if (response.ok) (caseForm.querySelector(".guess") ?? caseForm.querySelector(".primary")).focus();
  };

  // The server keeps nothing of a file: its results wait in the form until the case is saved.
  const readFiles = async (files, sample = "") => {
    const choice = byId("sample-choice");
    choice.hidden = true;
    complain("");
    for (const [at, file] of files.entries()) {
      const body = new FormData();
      body.append("file", file);
      body.append("sample", sample);
      byId("announcer").textContent = "Reading the file…";
      caseForm.ariaBusy = "true";
      const response = await fetch("/api/v1/cases/files", { method: "POST", body }).catch(() => null);
      const read = (await response?.json().catch(() => null)) ?? { detail: "The file could not be sent. It may be too large." };
      caseForm.ariaBusy = null;
      if (read.samples) {
        choice.querySelector("span").textContent = `${file.name} holds ${read.samples.length} samples. Which is the patient’s tumour?`;
        choice.querySelector("select").replaceChildren(new Option(""), ...read.samples.map((name) => new Option(name)));
        choice.querySelector("button").onclick = () => readFiles(files.slice(at), choice.querySelector("select").value);
        choice.querySelector(".plain").onclick = () => readFiles(files.slice(at + 1));
        choice.hidden = false;
        return choice.querySelector("select").focus();
      }
      if (!read.reading) return complain(read.detail + (files[at + 1] ? " The files after it were not read." : ""));
      byId("understanding").append(Object.assign(document.createElement("input"), { type: "hidden", name: "files", value: read.reading }));
      await understand();
    }
  };

  byId("case-files").addEventListener("change", async ({ target }) => {
    await readFiles([...target.files]);
    target.value = "";
  });
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    caseForm.classList.add("ready");
  });
  document.addEventListener("dragleave", () => caseForm.classList.remove("ready"));
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    caseForm.classList.remove("ready");
    readFiles([...event.dataTransfer.files]);
  });
  caseForm.addEventListener("click", ({ target }) => {
    if (!target.matches("[data-remove-file]")) return;
    target.closest("li").remove();
    understand();
  });

  caseForm.addEventListener("input", ({ target }) => {
    if (target === fields.disease) suggestDiseases();
    if (![fields.disease, fields.variants, fields.priors].includes(target)) return;
    clearTimeout(timer);
    timer = setTimeout(understand, PAUSE_MILLISECONDS);
  });

  caseForm.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (isSending || caseForm.ariaBusy) return;
    if (!byId("sample-choice").hidden) return complain("A file waits for its sample. Read one, or leave the file out.");
    isSending = true;
    await send(event.submitter).finally(() => (isSending = false));
  });

  caseForm.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) caseForm.requestSubmit();
  });

  addEventListener("beforeunload", (event) => {
    if (String(typed()) !== saved) event.preventDefault();
  });
}
