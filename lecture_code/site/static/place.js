// Keeps the reader's place: in the list of sections, over a reload or Back, and until another day.
"use strict";

(() => {
  const { remembered } = globalThis;
  const root = new URL(document.documentElement.dataset.content_root, location.href).pathname;
  const blocks = [...document.querySelectorAll("article section > :not(section, span, script, .cell:has(> .lc-backstage:only-child))")];
  const folds = [...document.querySelectorAll("article details")];
  const links = [...document.querySelectorAll("#lc-sections li li a")];
  const top = (element) => element.getBoundingClientRect().top;
  const isDrawn = (element) => element.checkVisibility?.({ contentVisibilityAuto: true }) ?? true;

  // A place is a block and its height on the screen, since what is above it may change size.
  function place() {
    const index = scrollY ? blocks.findIndex((block) => isDrawn(block) && top(block) > 48) : -1;
    return index >= 0 ? { index, y: top(blocks[index]) } : null;
  }

  function returnTo(found) {
    const block = blocks[found?.index];
    if (!block) return;
    globalThis.layOutNear(block);
    const distance = top(block) - found.y;
    // Even a scroll by nothing would halt a reader's own.
    if (Math.abs(distance) >= 1) scrollBy(0, distance);
  }

  globalThis.keepingPlace = (change) => {
    const before = place();
    change();
    returnTo(before);
  };

  // A step within the page keeps its place in the browser's history.
  addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("a[href^='#']")) history.replaceState({ place: place() }, "");
  }, true);
  addEventListener("popstate", ({ state }) => requestAnimationFrame(() => returnTo(state?.place)));

  const visit = () => `place:${location.pathname}${location.hash}`;
  addEventListener("pagehide", () => {
    const open = folds.map((fold) => fold.hasAttribute("open"));
    remembered(visit(), JSON.stringify({ ...place(), open }), "sessionStorage");
  });
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const returning = arrival?.type !== "navigate";
  const left = returning && JSON.parse(remembered(visit(), undefined, "sessionStorage"));
  // With no record, the browser's own return to a height needs the true heights.
  if (returning && !left) globalThis.layOutAll();
  if (left) {
    folds.forEach((fold, i) => fold.toggleAttribute("open", Boolean(left.open[i])));
    returnTo(left);
    let moved = false;
    for (const act of ["wheel", "pointerdown", "keydown"]) addEventListener(act, () => (moved = true), { once: true, passive: true });
    // The browser goes back to a height, and has done so by now. This corrects it.
    addEventListener("load", () => document.fonts.ready.then(() => requestAnimationFrame(() => moved || returnTo(left))));
  }

  const stopped = `lecture-code-place:${root}`;
  globalThis.whereStopped = () => JSON.parse(remembered(stopped));

  function follow() {
    const section = (link) => document.getElementById(decodeURIComponent(link.hash.slice(1)));
    const below = links.findIndex((link) => isDrawn(section(link)) && top(section(link)) > innerHeight / 3);
    const current = below < 0 ? links.at(-1) : links[below - 1];
    for (const link of links) link.ariaCurrent = link === current ? "location" : null;
    if (document.querySelector("h1.lc-chapter")) {
      remembered(stopped, JSON.stringify({ page: location.pathname, hash: current?.getAttribute("href") ?? "" }));
    }
  }

  let pending;
  addEventListener("scroll", () => (pending ??= setTimeout(() => ((pending = undefined), follow()), 100)), { passive: true });
  addEventListener("pageshow", follow);
})();
