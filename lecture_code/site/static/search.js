// The search page: it shows what finding.js finds, as the reader types.
"use strict";

(() => {
  const { finding, katex, searchEntries, keeping: { element } } = globalThis;
  const form = document.querySelector(".lc-search"), field = form.querySelector("input");
  const [summary, results] = ["#search-progress", "#search-results"].map((id) => document.querySelector(id));
  const [MOST, WORDS] = [25, 40];
  const FORMULA = /⟦(.*?)⟧/g;

  // The pieces of a split text alternate between prose and what the pattern caught.
  const alternate = (text, pattern, prose, caught) => text.split(pattern).flatMap((piece, i) => (i % 2 ? caught : prose)(piece));

  function formula(latex) {
    // A matrix or a list of cases cannot break with the line, so it has its own.
    const holder = element("span", latex.includes("\\begin") ? { className: "lc-wide", tabIndex: 0 } : {});
    katex.render(decodeURIComponent(latex), holder, { throwOnError: false, strict: false });
    return holder;
  }

  function typeset(text, isHit) {
    const marked = (word) => (isHit(word) ? element("mark", {}, word) : word);
    // Within its formula, a comma cannot be left to begin a line.
    return alternate(text.replace(/⟧([.,;:?)]+)/g, "\\text{$1}⟧"), FORMULA, (prose) => alternate(prose, new RegExp(`(${finding.WORD.source})`, "u"), String, marked), formula);
  }

  function excerpt(text, isHit) {
    const words = text.split(" ");
    const first = words.findIndex((word) => word.replace(FORMULA, " ").match(finding.WORD)?.some(isHit));
    const start = first < 15 ? 0 : first - 12, end = start + WORDS;
    return element("p", {}, start ? "… " : "", ...typeset(words.slice(start, end).join(" "), isHit), end < words.length ? " …" : "");
  }

  function report({ found, mended = "", partly = false }) {
    if (!field.value.trim()) return "";
    if (!found.length) {
      return `Nothing in the book matches “${field.value.trim()}”. Try another name for the idea, or a number such as Figure 6.2. ` +
        "The solutions are not searched.";
    }
    const count = found.length > MOST ? `The best ${MOST} of ${found.length} results` : `${found.length} result${found.length > 1 ? "s" : ""}`;
    return partly ? `No passage has all of these words. ${count} with some of them.` : mended ? `${count} for “${mended}”.` : `${count}.`;
  }

  function show() {
    const outcome = finding.find(field.value);
    const items = outcome.found.slice(0, MOST).map(({ id, terms }) => {
      const { url, title, text, page } = searchEntries[id];
      const isHit = (word) => terms.includes(finding.stem(word));
      const link = element("a", { href: url }, ...typeset(title, () => false));
      return element("li", {}, link, element("small", {}, page === title ? "" : page), excerpt(text, isHit));
    });
    summary.textContent = report(outcome);
    results.replaceChildren(element("ol", { className: "lc-results" }, ...items));
  }

  // The address holds the query, for Back. Browsers limit how often it may be rewritten.
  let saving;
  function save() {
    clearTimeout(saving);
    history.replaceState(history.state, "", `?${new URLSearchParams({ q: field.value })}`);
  }

  field.addEventListener("input", () => {
    show();
    clearTimeout(saving);
    saving = setTimeout(save, 300);
  });
  field.addEventListener("blur", save);
  results.addEventListener("click", save);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    field.blur(); // A phone then puts its keyboard away.
  });
  // The reader may have begun to type while the list was on its way.
  field.value ||= new URLSearchParams(location.search).get("q") ?? "";
  if (!field.value) field.focus();
  show();
})();
