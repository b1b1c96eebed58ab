// An edit is stored under a hash of the book's code. Once that code has changed, the edit shows here.
"use strict";

(() => {
  const { answers, keeping: { element } } = globalThis;
  const chapter = document.querySelector("h1[data-chapter]")?.getAttribute("data-chapter");
  if (!chapter) return;
  const present = [...document.querySelectorAll(".lc-runnable > script")].map((job) => JSON.parse(job.textContent).key);
  const gone = answers.keys().filter((key) => key.startsWith(`cell/${chapter}/`) && !present.includes(key));
  const edits = gone.map(answers.get)
    .map(({ code, earlier = [] }) => [code, ...earlier.map((version) => version.code)].filter(Boolean))
    .filter((codes) => codes.length);
  if (!edits.length) return;

  // In a field of its own, "Select all" takes just the code.
  function field(value, words) {
    const rows = Math.min(value.split("\n").length + 1, 14);
    return element("label", {}, words, element("textarea", { value, rows, readOnly: true, wrap: "off" }));
  }

  const fields = edits.flatMap((codes, i) => codes.map((code, j) => field(code, `Edit ${i + 1}${j ? `, earlier version ${j}` : ""}`)));
  const why = "The book’s code has changed since you edited it, so your work is kept here for you to copy.";
  const summary = element("summary", {}, `Your edits of this chapter’s earlier code (${edits.length})`);
  const scratch = [...document.querySelectorAll(".cell.tag_scratch")].filter((cell) => !cell.closest("#going-deeper"));
  (scratch.at(-1) ?? document.querySelector("h1")).after(element("details", "lc-stranded", summary, element("p", {}, why), ...fields));
})();
