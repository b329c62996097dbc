// Dropping files, and following the progress of what was started.
for (const form of document.querySelectorAll("[data-megabytes]")) {
  form.addEventListener("submit", (event) => {
    const size = [...form.files.files].reduce((sum, file) => sum + file.size, 0);
    if (size > form.dataset.megabytes * 1e6) {
      event.preventDefault();
      complain(`That is more than ${form.dataset.megabytes} MB. Export the papers in smaller parts.`);
    }
  });
}

const upload = byId("upload");
if (upload) {
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    upload.classList.add("ready");
  });
  document.addEventListener("dragleave", () => upload.classList.remove("ready"));
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    upload.classList.remove("ready");
    upload.files.files = event.dataTransfer.files;
    upload.requestSubmit();
  });
}

// An upload has lost its date, which is the only one that some tables have.
byId("tables")?.files.addEventListener("change", ({ target }) => {
  const oldest = Math.min(...[...target.files].map((file) => file.lastModified));
  if (target.files.length) target.form.day.value = new Date(oldest).toLocaleDateString("sv");
});

async function follow() {
  const answer = await ask(location.href);
  const progress = answer?.getElementById("progress");
  if (answer && !progress) return location.replace(location.href);
  if (progress) byId("progress").replaceWith(progress);
  setTimeout(follow, answer ? 400 : 3000);
}
if (byId("progress")) follow();
