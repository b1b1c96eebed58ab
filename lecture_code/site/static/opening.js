// To lay out a whole chapter's mathematics at once would stall a phone, so a section waits until the
// reader nears it. All that is above the reader is always laid out, and so nothing moves under them.
"use strict";

(() => {
  const waiting = [...document.querySelectorAll("article section > section")];

  // As far as the section after this element; or with no element, everything.
  globalThis.layOutTo = (element) => {
    const after = waiting.findIndex((section) => element?.compareDocumentPosition(section) === Node.DOCUMENT_POSITION_FOLLOWING);
    for (const section of waiting.splice(0, after < 0 ? Infinity : after + 1)) {
      section.classList.add("lc-laid");
      near.unobserve(section);
    }
    dispatchEvent(new Event("lc-laid"));
  };

  // To measure what is folded, or still waiting, would make the browser lay it out.
  globalThis.laidOut = (selector) =>
    [...document.querySelectorAll(selector)].filter((found) =>
      !found.closest("details:not([open]) > :not(summary)") && !waiting.includes(found.closest("section"))
    );

  const near = new IntersectionObserver((entries) => {
    const last = entries.findLast((entry) => entry.isIntersecting)?.target;
    if (last && !last.matches(".lc-laid")) globalThis.keepingPlace(() => globalThis.layOutTo(last));
  }, { rootMargin: "100% 0px" });
  waiting.forEach((section) => near.observe(section));

  if (waiting.length && getComputedStyle(waiting[0]).contentVisibility !== "auto") globalThis.layOutTo();

  const named = (hash) => document.getElementById(hash.slice(1));
  globalThis.layOutTo(named(location.hash) ?? document.querySelector("h1"));
  named(location.hash)?.scrollIntoView();
  addEventListener("click", ({ target }) => {
    const link = target instanceof Element && target.closest("a[href^='#']");
    if (link) globalThis.layOutTo(named(link.getAttribute("href")) ?? link);
  });
  addEventListener("beforeprint", () => globalThis.layOutTo());
})();
