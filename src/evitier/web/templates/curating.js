// Accepting, editing, rejecting and adding findings in place. Every form also works without this script.
const FRAGMENT = { "X-Fragment": "true" };

// Offers only what CIViC allows for the chosen type.
function constrainFinding(form) {
  const { type, significance, therapies, interaction } = form.elements;
  for (const group of significance.querySelectorAll("optgroup")) {
    group.hidden = group.disabled = group.label.toLowerCase() !== type.value;
  }
  if (significance.selectedOptions[0].parentNode.disabled) significance.value = "";
  therapies.disabled = type.value !== "predictive";
  therapies.required = true;
  interaction.disabled = therapies.disabled || !/(?:[;+]|,(?!\d)|\/)\s*\S/.test(therapies.value);
}

function prepareFindingForm(form) {
  constrainFinding(form);
  const chosen = form.querySelector("[name=sentence]:checked")?.parentNode;
  if (chosen && form.sentence.value) chosen.parentNode.scrollTop = chosen.offsetTop - 40;
  form.profile.focus();
}

// The list as the server has it. Forms that are open on other findings stay as they were typed.
function showFindings(section, answer, key) {
  const changed = answer.querySelector(".curating");
  const earlier = new Set([...section.querySelectorAll("[data-key]")].map((each) => each.dataset.key));
  const holder = (wanted) => (wanted ? changed.querySelector(`[data-key="${wanted}"]`) : changed);
  for (const form of section.querySelectorAll(".finding-form")) {
    holder(form.closest("[data-key]")?.dataset.key)?.append(form);
  }
  // The answer knows nothing of the search, so what that left out stays out.
  for (const each of section.querySelectorAll(".unmatched")) holder(each.dataset.key)?.classList.add("unmatched");
  changed.querySelector(".claims")?.after(...section.querySelectorAll(".other-findings"));
  section.replaceWith(changed);
  const line = (key && holder(key)) ?? [...changed.querySelectorAll("[data-key]")].find((each) => !earlier.has(each.dataset.key));
  // Not a button, which a held Enter key would press.
  const focused = line ?? changed;
  focused.tabIndex = -1;
  focused.focus({ preventScroll: true });
  if (line && byId("announcer")) byId("announcer").textContent = `${line.querySelector(".origin").textContent}: ${line.querySelector(".said").innerText}`;
}

async function sendFinding(paper, form, address, body) {
  const key = form.closest("[data-key]")?.dataset.key;
  const response = await fetch(address, { method: "POST", body, headers: FRAGMENT }).catch(() => null);
  if (!response) return complain("evitier does not answer, and nothing was saved. Check that it is still running.");
  let answer = new DOMParser().parseFromString(await response.text(), "text/html");
  const refused = answer.querySelector(".finding-form");
  if (refused) {
    form.replaceWith(refused);
    return prepareFindingForm(refused);
  }
  const problem = response.ok ? "" : (answer.getElementById("problem")?.textContent ?? "That did not work. Try again.");
  // After a conflict, what was typed is stored as an opinion.
  if (response.ok || response.status === 409) form.remove();
  if (!response.ok) answer = await ask(`/papers/${paper}/findings${new URL(address, location).search}`, { headers: FRAGMENT });
  const section = document.querySelector(`.curating[data-paper="${paper}"]`);
  if (answer && section) showFindings(section, answer, key);
  if (response.ok && byId("total")) await recount();
  complain(problem);
}

async function openFindingForm(link) {
  const holder = link.closest("[data-key], .curating");
  const form = (await ask(link.href))?.querySelector(".finding-form");
  if (!form || holder.querySelector(":scope > .finding-form")) return;
  holder.append(form);
  prepareFindingForm(form);
}

// Names from the lexicon, for what is typed after the last semicolon.
async function suggestForFinding(field) {
  const typed = field.value;
  const [, earlier, last] = typed.match(/^((?:.*;)?\s*)(.*)$/s);
  if (field.dataset.kind === "variant" || last.length < 2) return;
  const names = await namesFrom("/api/v1/findings/names", field.dataset.kind, last);
  // A browser shows only the options that hold what was typed, which may be a synonym.
  if (field.value === typed) field.list.replaceChildren(...names.map((name) => new Option(typed, earlier + name)));
}

let curating = Promise.resolve();
document.addEventListener("submit", (event) => {
  const form = event.target;
  const paper = form.closest(".curating")?.dataset.paper;
  if (!paper || form.closest(".disagreement")) return;
  event.preventDefault();
  const address = event.submitter?.getAttribute("formaction") ?? form.action;
  const body = new URLSearchParams(new FormData(form));
  curating = curating.then(() => sendFinding(paper, form, address, body)).catch(reportError);
});

document.addEventListener("click", (event) => {
  const control = event.target.closest(".curating :is(button, .button, .add-finding a)");
  if (!control || event.ctrlKey || event.metaKey) return;
  // The second click of a double click may land on the button that undoes the first.
  if (event.detail > 1 || control.matches("a")) event.preventDefault();
  if (event.detail > 1 || !control.matches("a")) return;
  if (!control.matches(".cancel")) return openFindingForm(control);
  const holder = control.closest("[data-key], .curating");
  control.closest("form").remove();
  holder.querySelector(":scope > :is(.decide, .add-finding) a").focus();
});

document.addEventListener("input", ({ target }) => {
  if (!target.form?.matches(".finding-form")) return;
  constrainFinding(target.form);
  if (target.dataset.kind) suggestForFinding(target);
});
document.querySelectorAll(".finding-form").forEach(prepareFindingForm);
