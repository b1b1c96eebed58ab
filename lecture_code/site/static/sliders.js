// Swaps the frames that the build drew ahead of time. It computes nothing itself.
"use strict";

/** @param {HTMLElement} figure */
function bringToLife(figure) {
  const { url, controls, frames } = JSON.parse(figure.querySelector("script").textContent);
  const rows = [...figure.querySelectorAll(".lc-control")];
  const inputs = rows.map((row) => row.querySelector("input"));
  const stage = figure.querySelector(".lc-stage");
  const images = [...stage.querySelectorAll("img")];
  const notice = stage.querySelector(".lc-loading");
  const keys = controls.map((control) => `${figure.dataset.name}.${control.name}`);
  // In a deck the address belongs to the slides, and the welcome page's figure plays unasked.
  const addressed = !figure.closest(".reveal, .lc-hero");
  const fetched = new Map();
  let saving, waiting;

  const setting = () => inputs.map((input) => input.valueAsNumber);
  const frameAt = (places) => frames[places.reduce((index, place, i) => index * controls[i].values.length + place, 0)];
  const arrived = () => images.every((image) => image.complete);

  // Until a frame arrives, the last one stays in view, and must not pass for it.
  function report() {
    const failed = images.some((image) => image.complete && !image.naturalWidth);
    stage.classList.toggle("lc-stale", failed || !arrived());
    if (failed) {
      const again = Object.assign(document.createElement("button"), { type: "button", textContent: "Try again" });
      again.addEventListener("click", paint);
      notice.replaceChildren("This picture could not be loaded. ", again);
    } else {
      notice.textContent = arrived() ? "" : "Loading…";
    }
  }

  function paint() {
    const places = setting();
    frameAt(places).forEach(([file, alt], i) => Object.assign(images[i], { src: url + file, alt }));
    places.forEach((place, i) => {
      const text = controls[i].values[place];
      rows[i].querySelector(".lc-value").textContent = text;
      inputs[i].setAttribute("aria-valuetext", text);
    });
    waiting ??= setTimeout(() => ((waiting = undefined), report()), 150);
  }

  // Fetch the frames that one slider can reach from here, once a reader touches it.
  function prefetch(i) {
    controls[i].values.forEach((_, place) => {
      for (const [file] of frameAt(setting().map((other, j) => (j === i ? place : other)))) {
        if (!fetched.has(file)) fetched.set(file, Object.assign(new Image(), { src: url + file }));
      }
    });
  }

  function save() {
    const address = new URL(location.href);
    setting().forEach((place, i) => address.searchParams.set(keys[i], controls[i].values[place]));
    address.hash = figure.id;
    history.replaceState(history.state, "", address);
  }

  function restore() {
    clearTimeout(saving);
    const query = new URLSearchParams(addressed ? location.search : "");
    inputs.forEach((input, i) => (input.value = placeOf(query.get(keys[i]), controls[i].values) ?? input.defaultValue));
    paint();
  }

  function moved() {
    paint();
    // Browsers limit how often a page may rewrite its address.
    clearTimeout(saving);
    if (addressed) saving = setTimeout(save, 150);
  }

  function addPlayer(button, input, i) {
    // A few steps are stages to be read, and many are a film.
    const pause = figure.closest(".lc-hero") ? 160 : Math.max(600, Math.min(2500, 18000 / controls[i].values.length));
    let timer = null;
    const label = (word) => {
      button.textContent = word;
      button.setAttribute("aria-label", `${word}: ${controls[i].label}`);
    };
    const stop = () => {
      clearInterval(timer);
      timer = null;
      label("Play");
    };
    const advance = () => {
      input.value = input.value === input.max ? 0 : input.valueAsNumber + 1;
      moved();
      if (input.value === input.max) stop();
    };
    button.addEventListener("click", () => {
      if (timer !== null) return stop();
      label("Pause");
      timer = setInterval(() => arrived() && advance(), pause);
      advance();
      prefetch(i);
    });
    input.addEventListener("input", stop);
  }

  inputs.forEach((input, i) => {
    input.addEventListener("input", moved);
    for (const event of ["focus", "pointerdown"]) input.addEventListener(event, () => prefetch(i));
    input.disabled = false;
    for (const button of rows[i].querySelectorAll("button")) {
      button.disabled = false;
      if (button.matches(".lc-play")) addPlayer(button, input, i);
      else {
        button.addEventListener("click", () => {
          input.valueAsNumber += Number(button.value);
          input.dispatchEvent(new Event("input"));
          prefetch(i);
        });
      }
    }
  });
  for (const image of images) for (const event of ["load", "error"]) image.addEventListener(event, report);
  if (addressed) addEventListener("popstate", restore);
  restore();
}

// A number that the slider no longer has gives the nearest that it does.
function placeOf(text, values) {
  if (values.includes(text)) return values.indexOf(text);
  const distances = values.map((value) => Math.abs(Number(value) - Number(text?.trim() || NaN)));
  const known = distances.filter(Number.isFinite);
  return known.length ? distances.indexOf(Math.min(...known)) : null;
}

for (const controls of document.querySelectorAll(".lc-figure .lc-controls")) bringToLife(controls.closest("figure"));
