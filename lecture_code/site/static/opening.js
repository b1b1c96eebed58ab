// To lay out a whole chapter's mathematics at once would stall a phone, so a section waits until the
// reader nears it. Heights on the page therefore change, and place.js keeps a place by its block.
"use strict";

(() => {
  const sections = [...document.querySelectorAll("article section > section:not(:has(> section))")];
  const waiting = new Set(sections);

  function layOut(some) {
    for (const section of some) {
      section.classList.add("lc-laid");
      waiting.delete(section);
      near.unobserve(section);
    }
    dispatchEvent(new Event("lc-laid"));
  }

  globalThis.layOutAll = () => layOut(sections);
  globalThis.layOutNear = (element) => {
    const after = sections.findIndex((section) => element.compareDocumentPosition(section) & Node.DOCUMENT_POSITION_FOLLOWING);
    const count = after < 0 ? sections.length : after;
    layOut(sections.slice(Math.max(0, count - 2), count + 1));
  };

  // To measure what is folded, or still waiting, would make the browser lay it out.
  globalThis.laidOut = (selector) =>
    [...document.querySelectorAll(selector)].filter((found) =>
      !found.closest("details:not([open]) > :not(summary)") && !waiting.has(found.closest("section"))
    );

  const near = new IntersectionObserver((entries) => {
    const reached = entries.filter((entry) => entry.isIntersecting).map((entry) => entry.target);
    if (reached.length) globalThis.keepingPlace(() => layOut(reached));
  }, { rootMargin: "100% 0px" });
  // By then place.js has run.
  addEventListener("DOMContentLoaded", () => waiting.forEach((section) => near.observe(section)));
  if (sections.length && getComputedStyle(sections[0]).contentVisibility !== "auto") layOut(sections);

  const named = (hash) => document.getElementById(hash.slice(1));
  globalThis.layOutNear(named(location.hash) ?? document.querySelector("header"));
  named(location.hash)?.scrollIntoView();
  addEventListener("click", ({ target }) => {
    const link = target instanceof Element && target.closest("a[href^='#']");
    const end = link && named(link.getAttribute("href"));
    if (end) globalThis.layOutNear(end);
  });
  addEventListener("beforeprint", globalThis.layOutAll);
})();
