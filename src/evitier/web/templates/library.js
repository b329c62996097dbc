// Searching in place. Every form also works without this script.
const byId = (id) => document.getElementById(id);

function complain(message) {
  byId("trouble").textContent = message;
  byId("trouble").hidden = !message;
}

// The server's answer as a document, or null after telling the user what went wrong.
async function ask(address, options) {
  try {
    const response = await fetch(address, options);
    const answer = new DOMParser().parseFromString(await response.text(), "text/html");
    complain(response.ok ? "" : (answer.getElementById("problem")?.textContent ?? "That did not work. Try again."));
    return response.ok ? answer : null;
  } catch {
    complain("evitier does not answer. Check that it is still running, then try again.");
    return null;
  }
}

function copyCounts(answer) {
  for (const count of answer.querySelectorAll("[data-count]")) {
    document.querySelector(`[data-count="${count.dataset.count}"]`).parentNode.replaceWith(count.parentNode);
  }
}

let latestSearch = 0;
async function search() {
  const fields = [...new FormData(byId("search"))].filter(([, value]) => value);
  const address = `/?${new URLSearchParams(fields)}`;
  const turn = ++latestSearch;
  const answer = await ask(address);
  if (!answer || turn !== latestSearch) return;
  if (!answer.getElementById("results")) return location.assign(address);
  history.replaceState(null, "", address);
  document.title = answer.title;
  for (const part of ["#results", ".bar nav"]) document.querySelector(part).replaceWith(answer.querySelector(part));
  copyCounts(answer);
  nameReader(readerName());
  byId("announcer").textContent = byId("total").textContent;
  showTicks();
}

// Suggestions are a convenience, so a failure gives none and no complaint.
async function namesFrom(route, kind, typed) {
  const response = await fetch(`${route}?${new URLSearchParams({ kind, typed })}`).catch(() => null);
  return response?.ok ? response.json() : [];
}

// Names that find papers here, for what is typed after the last comma.
async function suggest({ target: field }) {
  if (!field.list) return;
  const typed = field.value;
  const [, earlier, last] = typed.match(/^((?:.*,)?\s*)(.*)$/s);
  const names = await namesFrom("/api/v1/names", field.name, last);
  if (field.value !== typed) return;
  // A browser shows only the options that hold what was typed, so the label repeats the synonym.
  const options = names.map(({ name, synonym, papers }) => {
    const count = `${papers.toLocaleString("en")} ${papers === 1 ? "paper" : "papers"}`;
    return new Option(`${earlier}${synonym ? `${synonym}: ` : ""}${name}, ${count}`, earlier + name);
  });
  field.list.replaceChildren(...options);
}

byId("search")?.addEventListener("focusin", suggest);
byId("search")?.addEventListener("input", (event) => {
  if (!event.target.list) return;
  // Picking a suggestion, or clearing the field, is no keystroke and needs no Enter.
  if (!event.target.value || (event.inputType ?? "insertReplacementText") === "insertReplacementText") search();
  suggest(event);
});
byId("search")?.addEventListener("change", (event) => {
  if (event.target.name !== "q" && event.target.checkValidity()) search();
});
byId("back")?.addEventListener("click", () => history.back());
byId("trouble").addEventListener("click", () => complain(""));

document.addEventListener("submit", (event) => {
  if (event.target.id !== "search") return;
  search();
  event.preventDefault();
});

// Reasons are worked out only for the papers that someone opens.
document.addEventListener(
  "toggle",
  async ({ target }) => {
    if (!target.open || !target.dataset.load || target.querySelector(".reading")) return;
    const answer = await ask(target.dataset.load);
    if (answer) target.lastElementChild.replaceWith(answer.querySelector(".reading"));
  },
  true,
);
