// Fits mathematics to the column. It is typeset already, and can be read without this.
"use strict";

// A wide display is set smaller, down to this share of its size. Past that, it scrolls.
// It keeps its height, so that nothing moves under the reader.
globalThis.fitDisplays = (smallest) => {
  const displays = globalThis.laidOut("div.math > .lc-formula");
  displays.forEach((formula) => (formula.style.fontSize = formula.parentElement.style.minHeight = ""));
  const sizes = displays.map((formula) => [formula.clientWidth / formula.scrollWidth, formula.parentElement.getBoundingClientRect().height]);
  // A formula within a line breaks only at an operator, so a piece that is wider than its line scrolls too.
  const long = globalThis.laidOut("span.math").filter((formula) => formula.offsetWidth > formula.closest("p, li, dd")?.clientWidth + 1);
  displays.forEach((formula, i) => {
    const [share, height] = sizes[i];
    if (share >= 1) return;
    formula.style.fontSize = `${100 * Math.max(smallest, 0.98 * share)}%`;
    formula.parentElement.style.minHeight = `${height}px`;
  });
  long.forEach((formula) => formula.classList.add("lc-long"));
};
