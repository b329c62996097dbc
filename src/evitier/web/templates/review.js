// Reviewing a paper in the list without leaving it.
async function review(id, levels) {
  const row = byId(id);
  if (!row) return;
  const address = row.querySelector(".review").action;
  const body = new URLSearchParams({ levels });
  const saved = await ask(address, { method: "POST", body, headers: { "X-Fragment": "true" } });
  const problem = byId("trouble").textContent;
  // After a conflict, the row must show what the other person saved.
  const answer = saved ?? (await ask(address.replace("/review?", "/row?")));
  if (!saved) complain(problem);
  if (!answer) return;
  const changed = answer.querySelector(".row");
  const reading = row.querySelector("details[data-load]");
  if (saved && reading) changed.querySelector("details[data-load]").replaceWith(reading);
  const place = [...row.querySelectorAll(".joined button")].indexOf(document.activeElement);
  const wasHere = row.querySelector(".review").contains(document.activeElement);
  const top = row.querySelector(".review").getBoundingClientRect().top;
  row.replaceWith(changed);
  showTicks();
  if (wasHere) {
    // The buttons stay under the pointer, though the row's marks may have changed its height.
    scrollBy(0, changed.querySelector(".review").getBoundingClientRect().top - top);
    const undo = levels === "undo" ? changed.querySelector("[value=undo]") : null;
    const next = changed.querySelectorAll(".joined button")[place] ?? undo;
    (next ?? changed.querySelector(".review [aria-pressed]")).focus({ preventScroll: true });
  }
  if (!saved) return;
  byId("announcer").textContent = `Saved: ${changed.querySelector(".levels").innerText}`;
  recount();
}

let latestCount = 0;
async function recount() {
  const turn = ++latestCount;
  const address = location.href;
  const listing = await ask(address);
  if (!listing?.getElementById("total") || turn !== latestCount || address !== location.href) return;
  copyCounts(listing);
  byId("total").parentNode.replaceWith(listing.getElementById("total").parentNode);
  byId("exports").replaceWith(listing.getElementById("exports"));
}

// One at a time, since each must tell the server what the last one left.
let reviewing = Promise.resolve();
document.addEventListener("submit", (event) => {
  if (!event.target.matches(".row .review")) return;
  event.preventDefault();
  const [id, levels] = [event.target.closest(".row").id, event.submitter.value];
  reviewing = reviewing.then(() => review(id, levels)).catch(reportError);
});

document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.matches(".review button")) event.preventDefault();
  // Back from a paper's own page then finds the list in the order that it was left in.
  if (event.target.closest(".row a") && byId("pages")) history.replaceState(null, "", byId("pages").dataset.here);
});

// A finding's state says more exactly what Review says, and the two together mostly match nothing.
document.addEventListener("change", ({ target }) => {
  if (target.matches("#search [name=state]") && target.value) target.form.elements.review.value = "";
}, true);

// Each browser decides under a name of its own, so that two readers are told apart even if neither gives one.
const READER = "evitier_reader";
function nameReader(name) {
  name = name.trim() || `Reader ${Math.floor(1000 + 9000 * Math.random())}`;
  document.cookie = `${READER}=${encodeURIComponent(name)}; path=/; max-age=34560000; samesite=lax`;
  for (const field of document.querySelectorAll(".reader input")) field.value = name;
}
const readerName = () => decodeURIComponent(document.cookie.match(`(?:^|; )${READER}=([^;]*)`)?.[1] ?? "");
nameReader(readerName());
document.addEventListener("change", ({ target }) => target.matches(".reader input") && nameReader(target.value));
