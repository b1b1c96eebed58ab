// What the page needs from a script for keyboards, phones and paper.
"use strict";

// Whatever scrolls sideways shows that it does, and can be reached by the keyboard.
function markScrollers() {
  globalThis.fitDisplays(0.75);
  const candidates = ".bd-article :is(.highlight pre, div.math > .lc-formula, .lc-long, .text_html, .lc-wide)";
  const wide = globalThis.laidOut(candidates).map((e) => ({ e, scrolls: e.scrollWidth > e.clientWidth + 1 }));
  for (const { e, scrolls } of wide) {
    e.classList.toggle("lc-scrolls", scrolls);
    if (scrolls) e.setAttribute("tabindex", "0");
    else e.removeAttribute("tabindex");
  }
}

addEventListener("load", async () => {
  await document.fonts.ready;
  let settling;
  const settle = () => {
    clearTimeout(settling);
    settling = setTimeout(markScrollers, 100);
  };
  new ResizeObserver(settle).observe(document.querySelector("article"));
  addEventListener("lc-laid", settle);
});

// A list of contents would stay over the section that was chosen.
document.addEventListener("click", ({ target }) => {
  const list = target instanceof Element && target.closest("a")?.closest(":popover-open");
  if (list instanceof HTMLElement) list.hidePopover();
});
document.querySelector("#lc-book").addEventListener("toggle", () => {
  document.querySelector("#lc-book a.current")?.scrollIntoView({ block: "nearest" });
});
document.querySelector("#lc-book a.current")?.setAttribute("aria-current", "page");

document.addEventListener("keydown", (event) => {
  if (event.key !== "k" || !(event.ctrlKey || event.metaKey) || event.defaultPrevented) return;
  event.preventDefault();
  document.getElementById("lc-search").click();
});

// Nothing can be opened on paper. But an examination prints only the solutions that the reader has opened.
let openedToPrint = [];
addEventListener("beforeprint", () => {
  openedToPrint = [...openedToPrint, ...document.querySelectorAll("details.admonition:not([open], .apart)")];
  for (const box of openedToPrint) box.open = true;
});
addEventListener("afterprint", () => openedToPrint.splice(0).forEach((box) => (box.open = false)));
