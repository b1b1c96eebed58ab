// The welcome page: its button leads on from where the reader stopped, and its figure plays once.
"use strict";

(() => {
  const begin = document.querySelector(".lc-begin");
  if (!begin) return;

  addEventListener("pageshow", () => {
    const stopped = globalThis.whereStopped();
    const chapter = [...document.links].find((link) => link.closest("#lc-book") && link.pathname === stopped?.page);
    if (!chapter) return;
    begin.setAttribute("href", chapter.href + stopped.hash);
    begin.querySelector("b").textContent = "Go on from where you stopped";
    begin.querySelector("span").textContent = chapter.textContent;
  });

  const play = document.querySelector(".lc-hero .lc-play");
  if (!(play instanceof HTMLElement) || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const watcher = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    watcher.disconnect();
    play.click();
  }, { threshold: 0.3 });
  watcher.observe(play.closest("figure").querySelector("img"));
})();
