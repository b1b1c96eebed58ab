// Starts reveal.js, in the book's theme. Without reveal.js a deck is a plain page.
"use strict";

(async () => {
  const { Reveal, RevealNotes } = globalThis;
  const printing = location.search.includes("print-pdf");
  let mode = "auto";
  try {
    mode = localStorage.getItem("mode") ?? mode;
  } catch {
    // With storage refused, the system's theme will do.
  }
  const dark = mode === "dark" || (mode !== "light" && matchMedia("(prefers-color-scheme: dark)").matches);
  document.documentElement.dataset.theme = dark && !printing ? "dark" : "light";
  if (!Reveal) return;

  // Type is set smaller until the slide fits with any one reply open, but not below this.
  function fit(slide) {
    const choices = [...slide.querySelectorAll("details")];
    // Code and formulas spill into the margins without making the slide scroll.
    const overflows = () => {
      const edge = slide.getBoundingClientRect();
      return slide.scrollHeight > slide.clientHeight || [...slide.querySelectorAll(":scope > :not(figure, .lc-keys), pre, .katex-base, .lc-tag")]
        .map((part) => part.getBoundingClientRect())
        .some(({ bottom, right }) => bottom > edge.bottom - 30 || right > edge.right - 40);
    };
    let size = 38;
    for (const choice of [...choices, null]) {
      if (choice) choice.open = true;
      while (overflows() && size > 22) slide.style.fontSize = `${--size}px`;
      if (choice) choice.open = false;
    }
  }

  await Promise.all([...document.fonts].map((font) => font.load())).catch(() => {});
  for (const section of document.querySelectorAll("section")) {
    section.style.display = "block"; // A hidden slide cannot be measured.
    fit(section.firstElementChild);
    section.style.display = "";
  }
  if (printing) {
    for (const choice of document.querySelectorAll("details.lc-right")) choice.setAttribute("open", "");
  }
  await Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    maxScale: 4,
    center: false,
    hash: true,
    slideNumber: true,
    transition: "none",
    scrollActivationWidth: null,
    pdfMaxPagesPerSlide: 1,
    plugins: [RevealNotes],
    // Arrows belong to a slider that has the focus, and Space to a choice or a button.
    keyboardCondition: ({ key, target }) => !(key === " " && target.closest?.("summary, button")),
  });
  // A clicker sends these keys, and must turn the slide even after a slider was touched.
  addEventListener("keydown", (event) => {
    if (!(event.target instanceof HTMLInputElement) || event.target.closest("dialog")) return;
    const turn = { PageDown: Reveal.next, PageUp: Reveal.prev, Escape: () => {} }[event.key];
    if (!turn) return;
    event.preventDefault();
    event.stopPropagation();
    event.target.blur();
    turn();
  }, true);
})();
