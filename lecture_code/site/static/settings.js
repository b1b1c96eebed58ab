// The reader's two settings, the theme and the switch for code. It runs before the page is drawn.
"use strict";

// What the browser keeps for us. Where it refuses, nothing is remembered.
globalThis.remembered = (key, value, store = "localStorage") => {
  try {
    if (value !== undefined) globalThis[store].setItem(key, value);
    return globalThis[store].getItem(key);
  } catch {
    return null;
  }
};

(() => {
  const { remembered } = globalThis;
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  let mode = remembered("mode");

  function paint() {
    const dark = mode === "dark" || (mode !== "light" && system.matches);
    root.dataset.theme = dark ? "dark" : "light";
    document.querySelector("#lc-theme")?.setAttribute("aria-pressed", String(dark));
  }

  paint();
  system.addEventListener("change", paint);
  // Paper is white, whatever the theme.
  addEventListener("beforeprint", () => (root.dataset.theme = "light"));
  addEventListener("afterprint", paint);
  root.dataset.code = remembered("code") ?? "hidden";
  root.classList.add("lc-scripted");

  addEventListener("DOMContentLoaded", () => {
    const theme = document.querySelector("button#lc-theme"), code = document.querySelector("#lc-code");
    theme.removeAttribute("disabled");
    theme.addEventListener("click", () => {
      const dark = root.dataset.theme !== "dark";
      // A reader who comes back to the system's theme follows the system again.
      mode = dark === system.matches ? "auto" : dark ? "dark" : "light";
      remembered("mode", mode);
      paint();
    });
    paint();
    if (!(code instanceof HTMLInputElement)) return;
    code.checked = root.dataset.code === "shown";
    code.addEventListener("change", () => {
      globalThis.keepingPlace(() => (root.dataset.code = code.checked ? "shown" : "hidden"));
      remembered("code", root.dataset.code);
    });
  });
})();
