// Swaps the frames that the build drew ahead of time. It computes nothing itself.
"use strict";

/** A slider, or a row of names. @param {Element} row @param {string[]} values */
function handleOf(row, values) {
  const inputs = [...row.querySelectorAll("input")];
  const [slider] = inputs;
  if (slider.type === "radio") {
    return { get: () => inputs.findIndex((input) => input.checked), set: (place) => (inputs[place].checked = true) };
  }
  return {
    get: () => slider.valueAsNumber,
    set(place) {
      slider.valueAsNumber = place;
      slider.setAttribute("aria-valuetext", values[place]);
      row.querySelector(".lc-value").textContent = values[place];
    },
  };
}

/** @param {HTMLElement} figure */
function bringToLife(figure) {
  const { name, number, url, controls, frames, stages } = JSON.parse(figure.querySelector("script").textContent);
  const rows = [...figure.querySelectorAll(".lc-control")];
  const handles = rows.map((row, i) => handleOf(row, controls[i].values));
  const stage = figure.querySelector(".lc-stage");
  const images = [...stage.querySelector(".lc-panels").querySelectorAll("img")];
  const notice = stage.querySelector(".lc-loading");
  const keys = controls.map((control) => `${name}.${control.name}`);
  // In a deck the address belongs to the slides, and the welcome page's figure plays unasked.
  const addressed = !figure.closest(".reveal, .lc-hero");
  const fetched = new Map();
  let saving, waiting, playing;

  const setting = () => handles.map((handle) => handle.get());
  const changed = (change) => setting().map((place, i) => change[i] ?? place);
  const frameAt = (places) => frames[places.reduce((index, place, i) => index * controls[i].values.length + place, 0)];
  const arrived = () => images.every((image) => image.complete);
  const failed = () => images.some((image) => image.complete && !image.naturalWidth);

  // Until a frame arrives, the last one stays in view, and must not pass for it.
  function report() {
    stage.classList.toggle("lc-stale", failed() || !arrived());
    if (failed()) {
      const again = Object.assign(document.createElement("button"), { type: "button", textContent: "Try again" });
      again.addEventListener("click", () => paint(setting()));
      notice.replaceChildren("This picture could not be loaded. ", again);
    } else {
      notice.textContent = arrived() ? "" : "Loading…";
    }
  }

  function paint(places) {
    places.forEach((place, i) => handles[i].set(place));
    frameAt(places).forEach(([file, alt], i) => Object.assign(images[i], { src: url + file, alt }));
    // Paper shows a reader's own setting, if there is one.
    stage.classList.toggle("lc-moved", addressed && places.some((place, i) => place !== controls[i].start));
    waiting ??= setTimeout(() => ((waiting = undefined), report()), 150);
  }

  function prefetch(change) {
    for (const [file] of frameAt(changed(change))) {
      if (!fetched.has(file)) fetched.set(file, Object.assign(new Image(), { src: url + file }));
    }
  }

  function save() {
    const address = new URL(location.href);
    setting().forEach((place, i) => address.searchParams.set(keys[i], controls[i].values[place]));
    address.hash = figure.id;
    history.replaceState(history.state, "", address);
  }

  function restore() {
    stop();
    clearTimeout(saving);
    const query = new URLSearchParams(addressed ? location.search : "");
    paint(controls.map(({ values, start }, i) => placeOf(query.get(keys[i]), values) ?? start));
  }

  function move(change) {
    paint(changed(change));
    figure.dispatchEvent(new Event("lc-move", { bubbles: true }));
    // Browsers limit how often a page may rewrite its address.
    clearTimeout(saving);
    if (addressed) saving = setTimeout(save, 150);
  }

  function label(i, word) {
    const button = rows[i].querySelector(".lc-play");
    button.textContent = word;
    button.setAttribute("aria-label", `${word}: ${controls[i].label}`);
  }

  function stop() {
    if (!playing) return;
    clearInterval(playing.timer);
    label(playing.i, "Play");
    playing = undefined;
  }

  function play(i) {
    const again = playing?.i === i;
    stop();
    if (again) return;
    const count = controls[i].values.length;
    const advance = () => {
      move({ [i]: (handles[i].get() + 1) % count });
      if (handles[i].get() === count - 1) stop();
    };
    // A few steps are stages to be read, and many are a film.
    const pause = figure.closest(".lc-hero") ? 160 : Math.max(600, Math.min(2500, 18000 / count));
    playing = { i, timer: setInterval(() => arrived() && advance(), pause) };
    label(i, "Pause");
    advance();
  }

  // Go to the next or the last of the stages, and say whether there was one.
  function step(direction) {
    const here = stages.findIndex((change) => `${changed(change)}` === `${setting()}`);
    const next = here >= 0 && stages[here + direction];
    stop();
    // A live version hides the frames.
    if (stage.classList.contains("lc-taken")) return false;
    if (next) move(next), stages.forEach(prefetch);
    return Boolean(next);
  }

  rows.forEach((row, i) => {
    // Fetch the frames that one slider can reach from here, once a reader touches it.
    for (const event of ["focusin", "pointerdown"]) {
      row.addEventListener(event, () => controls[i].values.forEach((_, place) => prefetch({ [i]: place })));
    }
    row.addEventListener("input", () => (playing?.i === i && stop(), move({})), true);
    for (const input of row.querySelectorAll("input")) input.disabled = false;
    for (const button of row.querySelectorAll("button")) {
      button.disabled = false;
      button.addEventListener("click", () => {
        if (button.matches(".lc-play")) return play(i);
        const slider = row.querySelector("input");
        slider.valueAsNumber += Number(button.value);
        slider.dispatchEvent(new Event("input", { bubbles: true }));
      });
    }
    // The browser would bring only the slider itself into view, and may do so after this.
    row.addEventListener("focusin", () =>
      requestAnimationFrame(() => {
        if (!figure.closest(".reveal") && row.querySelector(":focus-visible")) stage.scrollIntoView({ block: "nearest", behavior: "instant" });
      }));
  });
  if (controls.length) {
    for (const image of images) for (const event of ["load", "error"]) image.addEventListener(event, report);
    // A reader who has scrolled on, or followed a link, has finished with Play.
    new IntersectionObserver((entries) => entries.at(-1).isIntersecting || stop()).observe(stage);
    if (addressed) addEventListener("popstate", restore);
    restore();
  }

  return {
    images,
    setting,
    step,
    show: (places) => (stop(), paint(places)),
    // As in "figure-6.2-order_k-10_n-11".
    title: () =>
      [["figure", number, name], ...setting().map((place, i) => [controls[i].name, controls[i].values[place]])]
        .map((words) => words.filter(Boolean).join("-").replace(/[^\p{L}\p{N}.+-]+/gu, "-")).join("_"),
  };
}

// A number that the slider no longer has gives the nearest that it does.
function placeOf(text, values) {
  if (values.includes(text)) return values.indexOf(text);
  const distances = values.map((value) => Math.abs(Number(value) - Number(text?.trim() || NaN)));
  const known = distances.filter(Number.isFinite);
  return known.length ? distances.indexOf(Math.min(...known)) : null;
}

globalThis.figures = new Map([...document.querySelectorAll("figure")].filter((figure) => figure.matches(".lc-figure")).map((figure) => [figure, bringToLife(figure)]));

// Which way a clicker's key goes: 1, -1 or 0. Some send Page Down, and some an arrow or Space.
globalThis.clicked = ({ key, target, altKey, ctrlKey, metaKey, shiftKey }) => {
  const taken = key === " " ? "button, summary" : key.startsWith("Arrow") && "input";
  if (altKey || ctrlKey || metaKey || shiftKey || (taken && target.closest?.(taken))) return 0;
  return { PageDown: 1, ArrowRight: 1, ArrowDown: 1, " ": 1, PageUp: -1, ArrowLeft: -1, ArrowUp: -1 }[key] ?? 0;
};
