// A case's report and its sheet: dropping, commenting and deciding in place.
if (byId("report")) {
  const rowsShown = () => [...document.querySelectorAll("#report details.row")];
  const rowWith = (key) => rowsShown().find((row) => row.dataset.key === key);
  const remarks = () => [...document.querySelectorAll(".saves textarea")];
  const openSource = () => document.querySelector(".case-sources details[open]");
  let released = Promise.resolve();
  let pending = Promise.resolve();
  const inTurn = (work) => (pending = pending.then(work, work));

  // A row's controls wait as the text of a `noscript`, until it opens or one of them has a draft.
  const bringOut = (controls) => {
    const made = document.createRange().createContextualFragment(controls.textContent);
    const fields = made.querySelectorAll("textarea[data-save]");
    controls.replaceWith(made);
    fields.forEach(restoreDraft);
  };
  document.addEventListener("toggle", ({ target }) => {
    if (target.matches("details.row[open]")) target.querySelectorAll("noscript").forEach(bringOut);
  }, true);

  // A button that is replaced between press and release is not clicked.
  document.addEventListener("pointerdown", () => {
    released = new Promise((resolve) => {
      for (const type of ["pointerup", "pointercancel", "blur"]) addEventListener(type, () => setTimeout(resolve), { once: true });
    });
  });

  // The report as it now is, with what was open, in focus or half typed as it was.
  const redraw = async () => {
    const warning = byId("trouble").hidden ? "" : byId("trouble").textContent;
    const answer = await ask(location.href);
    if (!answer) return;
    complain(warning);
    await released;
    const [old, fresh, focused] = [byId("report"), answer.getElementById("report"), document.activeElement];
    const nameOf = (details) => details.id || details.dataset.key || details.className;
    const open = new Set([...old.querySelectorAll("details[open]")].map(nameOf));
    const focusedDetails = focused.matches("summary") ? nameOf(focused.parentNode) : null;
    const kept = remarks().filter((field) => isUnsaved(field) || field.form.contains(focused));
    for (const details of fresh.querySelectorAll("details")) details.open ||= open.has(nameOf(details));
    const typedIn = old.querySelectorAll("form.in-place[data-typed]");
    const keptForms = [...kept.map((field) => field.form), ...typedIn];
    for (const form of keptForms) answer.getElementById(form.id)?.replaceWith(form);
    // A fetched page runs no script, so its `noscript` holds elements.
    for (const controls of fresh.querySelectorAll(".row noscript")) {
      const isInUse = controls.closest(".row").open || keptForms.some((form) => controls.contains(form));
      if (isInUse) controls.replaceWith(...controls.childNodes);
      else controls.textContent = controls.innerHTML;
    }
    // `adding.js` keeps hold of this form.
    answer.getElementById("upload")?.replaceWith(byId("upload"));
    old.replaceWith(fresh);
    const sameDetails = [...fresh.querySelectorAll("details")].find((each) => nameOf(each) === focusedDetails);
    (sameDetails?.firstElementChild ?? byId(focused.id))?.focus({ preventScroll: true });
  };

  const drop = async ({ name, value, dataset }, row) => {
    const place = rowsShown().indexOf(row);
    const body = new URLSearchParams({ [name]: value });
    if (!(await ask(byId("dropping").action, { method: "POST", body, headers: { "X-Fragment": "true" } }))) return;
    await redraw();
    const [message, undo] = byId("done").children;
    byId("done").hidden = false;
    message.textContent = `${name === "drop" ? "Dropped" : "Restored"} ${dataset.name}.`;
    Object.assign(undo, { name: name === "drop" ? "restore" : "drop", value }).dataset.name = dataset.name;
    const next = rowWith(value) ?? rowWith(row?.dataset.key) ?? rowsShown()[place];
    if (rowWith(value) || document.activeElement === document.body) next?.firstElementChild.focus();
  };

  // The form is read when its turn comes, and so has what an earlier redraw brought.
  const decide = async (id, { name, value, dataset }) => {
    const form = byId(id);
    if (!form) return;
    const body = new URLSearchParams(new FormData(form));
    if (name) body.set(name, value);
    const isDone = await ask(form.getAttribute("action"), { method: "POST", body, headers: { "X-Fragment": "true" } });
    if (isDone) delete form.dataset.typed;
    await redraw();
    if (!isDone) return;
    byId("said").textContent = dataset.said ?? "Saved.";
    if (document.activeElement === document.body) (byId(dataset.then) ?? byId("evidence"))?.focus({ preventScroll: true });
  };

  // A link or button that is pressed straight after typing waits for the text, so that Excel has it too.
  const afterSaving = async (event) => {
    const pressed = event.target.closest("#report :is(a[href^='/'], button)");
    if (!pressed || pressed.closest(".saves") || !remarks().some(isUnsaved)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    await inTurn(async () => {
      await Promise.all(remarks().map(saveNote));
      if (!remarks().some(isUnsaved)) (pressed.isConnected ? pressed : byId(pressed.id))?.click();
    });
  };

  document.addEventListener("click", afterSaving, true);
  document.addEventListener("saved", ({ target }) => {
    if (!isUnsaved(target)) target.form.querySelector("button").textContent = "Saved";
    inTurn(redraw);
  });
  document.addEventListener("input", ({ target }) => {
    if (remarks().includes(target)) target.form.querySelector("button").textContent = "Save";
    if (target.form?.matches(".in-place")) target.form.dataset.typed = "";
  });
  document.addEventListener("submit", (event) => {
    if (!event.target.matches("#dropping, .saves, .in-place")) return;
    event.preventDefault();
    if (event.target.matches(".in-place")) return inTurn(() => decide(event.target.id, event.submitter));
    if (event.target.id !== "dropping") return saveNote(event.target.elements.note);
    const { name, value, dataset } = event.submitter;
    const row = event.submitter.closest("details.row");
    inTurn(() => drop({ name, value, dataset: { ...dataset } }, row));
  });
  document.addEventListener("keydown", ({ key, target, ctrlKey, metaKey }) => {
    if (key === "Enter" && (ctrlKey || metaKey) && remarks().includes(target)) saveNote(target);
    if (key !== "Escape" || !openSource()) return;
    openSource().firstElementChild.focus();
    openSource().open = false;
  });
  document.addEventListener("click", ({ target }) => {
    if (target.id === "print-case") inTurn(() => print());
    if (!target.closest(".case-sources details") && openSource()) openSource().open = false;
    if (byId("done") && !target.closest("#done, [form=dropping]")) byId("done").hidden = true;
  });

  const drafts = Object.keys(sessionStorage).filter((key) => key.startsWith(`draft ${location.pathname}/`));
  for (const controls of document.querySelectorAll(".row noscript")) {
    const hasDraft = drafts.some((key) => controls.textContent.includes(`id="${key.split(" ").pop()}"`));
    if (hasDraft || controls.closest(".row").open) bringOut(controls);
  }
}

// The list of cases fills in what is not yet compared with today's evidence.
(async () => {
  while (byId("check-cases")) {
    const answer = await ask("/cases/check", { method: "POST" });
    if (!answer) return;
    const focused = document.activeElement.getAttribute("href");
    byId("case-list").replaceWith(answer.getElementById("case-list"));
    if (focused) document.querySelector(`#case-list [href="${focused}"]`)?.focus({ preventScroll: true });
  }
})();
