// Starts reveal.js, in the book's theme. Without reveal.js a deck is a plain page.
"use strict";

(async () => {
  const { Reveal, RevealNotes, figures, clicked } = globalThis;
  let mode = "auto";
  try {
    mode = localStorage.getItem("mode") ?? mode;
  } catch {
    // With storage refused, the system's theme will do.
  }
  const dark = mode === "dark" || (mode !== "light" && matchMedia("(prefers-color-scheme: dark)").matches);
  document.documentElement.dataset.theme = dark ? "dark" : "light";

  // Paper has every answer open.
  const choices = [...document.querySelectorAll("details")];
  let onScreen;
  addEventListener("beforeprint", () => {
    onScreen ??= choices.map((choice) => choice.open);
    for (const choice of choices) choice.open = choice.matches(".lc-right");
  });
  addEventListener("afterprint", () => {
    choices.forEach((choice, i) => (choice.open = onScreen[i]));
    onScreen = undefined;
  });
  document.querySelector(".lc-print-deck")?.addEventListener("click", () => print());
  // The list of decks asks for this. Left in the address, it would start reveal.js's own layout.
  const printing = location.search.includes("print-pdf");
  if (printing) history.replaceState(null, "", location.pathname);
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

  const slides = [...document.querySelectorAll("section")].map((section) => ({
    section,
    choices: [...section.querySelectorAll("details")],
    live: [...section.querySelectorAll("figure")].map((figure) => figures.get(figure)),
  }));

  function turn(direction) {
    document.querySelector("dialog")?.close();
    if (direction > 0) Reveal.next();
    else Reveal.prev();
  }

  // A click takes a figure to its next stage, or opens the answer, or else turns the slide.
  function step(direction) {
    if (Reveal.isOverview() || Reveal.isPaused()) return turn(direction);
    const { live, choices } = slides[Reveal.getIndices().h];
    const answer = choices.find((choice) => choice.matches(".lc-right"));
    if (answer && answer.open !== direction > 0) answer.open = direction > 0;
    else if (!(direction > 0 ? live : live.toReversed()).some((figure) => figure.step(direction))) turn(direction);
  }

  // The speaker's window holds two more copies of the deck, and reveal.js tells them only which slide is up.
  function keepInStep() {
    const projector = location.search.includes("receiver") && top.opener;
    let copies = projector ? [projector] : [];
    const stateOf = ({ live, choices }) => JSON.stringify([live.map((figure) => figure.setting()), choices.map((choice) => choice.open)]);
    const known = slides.map(stateOf);
    const tell = (slide, to) => to.forEach((copy) => copy.postMessage(JSON.stringify({ lectureSlide: slide, state: known[slide] }), "*"));
    function share(slide, to) {
      if (known[slide] === stateOf(slides[slide])) return;
      known[slide] = stateOf(slides[slide]);
      tell(slide, to);
    }
    slides.forEach(({ section }, slide) => {
      for (const event of ["lc-move", "toggle"]) section.addEventListener(event, () => share(slide, copies), true);
    });
    addEventListener("message", ({ data, source }) => {
      const { top: speaker } = /** @type {Window} */ (source) ?? {};
      if (projector ? source !== projector : speaker?.opener !== window) return;
      if (!projector) copies = Array.from({ length: speaker.length }, (_, i) => speaker[i]);
      const { lectureSlide: slide, state, lectureJoined } = JSON.parse(data);
      if (lectureJoined) slides.forEach((_, each) => tell(each, [source]));
      if (!state) return;
      const [settings, open] = JSON.parse(state);
      slides[slide].live.forEach((figure, i) => figure.show(settings[i]));
      slides[slide].choices.forEach((choice, i) => (choice.open = open[i]));
      share(slide, copies.filter((copy) => copy !== source));
    });
    if (projector) projector.postMessage(JSON.stringify({ lectureJoined: true }), "*");
  }

  const bound = (codes, direction) => codes.map((code) => [code, ({ shiftKey }) => (shiftKey ? turn : step)(direction)]);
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
    plugins: [RevealNotes],
    // The speaker's window passes keys on by their codes: Space, Page Down, Right, Down, and the reverse.
    keyboard: Object.fromEntries([...bound([32, 34, 39, 40], 1), ...bound([33, 37, 38], -1)]),
    // Space belongs to a choice or a button that has the focus.
    keyboardCondition: ({ key, target }) => !(key === " " && target?.closest?.("summary, button")),
  });
  // reveal.js hears no key from a slider or a full-screen figure, where a clicker must still work.
  addEventListener("keydown", (event) => {
    const target = /** @type {HTMLElement} */ (event.target), direction = clicked(event);
    if (event.key === "Escape" && target.matches(".reveal input")) target.blur(), event.stopPropagation();
    if (!direction || !target.closest("input, dialog")) return;
    event.preventDefault();
    event.stopPropagation();
    if (target.matches(".reveal input")) target.blur();
    step(direction);
  }, true);
  keepInStep();
  if (printing) {
    await Promise.allSettled([...document.images].map((image) => image.decode()));
    print();
  }
})();
