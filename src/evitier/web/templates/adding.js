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

async function fullTextsIn(folder) {
  const reader = folder.createReader(), files = [];
  // A folder hands out its entries a hundred at a time.
  for (let entries; (entries = await new Promise((done, fail) => reader.readEntries(done, fail))).length; ) {
    for (const entry of entries.filter(({ name }) => !name.startsWith("."))) {
      if (entry.isDirectory) files.push(...(await fullTextsIn(entry)));
      else if (/\.(pdf|n?xml)$/i.test(entry.name)) files.push(await new Promise((done, fail) => entry.file(done, fail)));
    }
  }
  return files;
}

const upload = byId("upload");
if (upload) {
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    upload.classList.add("ready");
  });
  document.addEventListener("dragleave", () => upload.classList.remove("ready"));
  document.addEventListener("drop", async (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    upload.classList.remove("ready");
    const dropped = [...event.dataTransfer.items].map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
    const chosen = new DataTransfer();
    for (const [entry, file] of dropped) {
      for (const each of entry?.isDirectory ? await fullTextsIn(entry) : [file]) if (each) chosen.items.add(each);
    }
    if (!chosen.files.length) return complain("That folder has no PDFs or JATS articles. Drop the files in it.");
    upload.files.files = chosen.files;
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
