// Nothing typed is lost. A field with data-save is sent there whenever it is left, together with `was`,
// the text that it started from. Until the server has it, the tab keeps a draft, as it does for data-keep.
const draftKey = (field) => `draft ${field.dataset.save ?? field.form.action} ${field.id || field.name}`;
const storedText = (field) => field.form.elements.was?.value ?? field.defaultValue;
const isUnsaved = (field) => field.value.trim() !== storedText(field).trim();
let isLeaving = false;

function keepDraft(field) {
  if (isUnsaved(field)) sessionStorage.setItem(draftKey(field), JSON.stringify([field.value, storedText(field)]));
  else sessionStorage.removeItem(draftKey(field));
}

function restoreDraft(field) {
  const [text, was] = JSON.parse(sessionStorage.getItem(draftKey(field)) ?? "[]");
  if (text === undefined) return;
  const hasArrived = storedText(field) !== was && `\n\n${storedText(field)}\n\n`.includes(`\n\n${text.trim()}\n\n`);
  if (hasArrived) return sessionStorage.removeItem(draftKey(field));
  field.value = text;
  if (field.form.elements.was) field.form.elements.was.value = was;
  if (field.dataset.save) saveNote(field);
}

async function saveNote(field) {
  if (!isUnsaved(field)) return;
  const note = field.value;
  const body = new URLSearchParams({ note, was: storedText(field) });
  if (field.form.elements.key) body.set("key", field.form.elements.key.value);
  // Only a small request may outlive its page.
  const keepalive = String(body).length < 20_000;
  const answer = await ask(field.dataset.save, { method: "POST", body, keepalive, headers: { "X-Fragment": "true" } });
  if (!answer) return;
  const both = answer.querySelector("#stored[data-conflict]")?.value;
  if (both === undefined) field.form.elements.was.value = note;
  else complain("Someone else changed this text meanwhile. Theirs is kept with yours; edit them as you see fit.");
  // Words typed since lack the other's text, and so must meet the conflict again.
  if (both !== undefined && field.value === note) field.value = field.form.elements.was.value = both;
  // The next page may have been drawn before this text was stored, and then needs the draft.
  if (!isLeaving) keepDraft(field);
  field.dispatchEvent(new Event("saved", { bubbles: true }));
}

const saveNotes = () => document.querySelectorAll("textarea[data-save]").forEach(saveNote);

document.querySelectorAll("textarea:is([data-save], [data-keep])").forEach(restoreDraft);
document.addEventListener("input", ({ target }) => {
  isLeaving = false;
  if (target.matches("textarea:is([data-save], [data-keep])")) keepDraft(target);
});
document.addEventListener("change", ({ target }) => {
  if (target.matches("textarea[data-save]")) saveNote(target);
});
document.addEventListener("visibilitychange", () => document.hidden && saveNotes());
addEventListener("beforeunload", () => {
  isLeaving = true;
  saveNotes();
});
