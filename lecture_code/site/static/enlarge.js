// Opens a figure full screen with its sliders, and offers what it shows as one picture.
"use strict";

function enlarge(stage, live, opener) {
  const dialog = Object.assign(document.createElement("dialog"), { className: "lc-enlarged" });
  const place = document.createElement("div");
  place.style.height = `${stage.offsetHeight}px`;
  dialog.setAttribute("aria-label", "The figure, enlarged");
  stage.replaceWith(place);
  dialog.append(stage);
  document.body.append(dialog);
  opener.textContent = "Close";
  dialog.addEventListener("keydown", (event) => {
    // The page and a deck listen on the document, and would act behind the figure.
    event.stopPropagation();
    const direction = globalThis.clicked(event);
    if (direction) event.preventDefault(), live.step(direction);
  });
  stage.onfullscreenchange = () => document.fullscreenElement === stage || dialog.close();
  dialog.addEventListener("close", () => {
    place.replaceWith(stage);
    dialog.remove();
    stage.removeAttribute("tabindex");
    opener.textContent = "Full screen";
    opener.focus({ preventScroll: true });
  });
  dialog.showModal();
  // With the focus on a slider, the arrows of a clicker would be that slider's.
  stage.tabIndex = -1;
  stage.focus();
  // A phone may refuse, and the dialog then fills the window.
  if (!document.fullscreenElement) stage.requestFullscreen?.().catch(() => {});
}

// The panels side by side, on white.
async function download({ images, title }) {
  await Promise.all(images.map((image) => image.decode()));
  const canvas = document.createElement("canvas");
  canvas.width = images.reduce((sum, image) => sum + image.naturalWidth, 0);
  canvas.height = Math.max(...images.map((image) => image.naturalHeight));
  const pen = Object.assign(canvas.getContext("2d"), { fillStyle: "#fff" });
  pen.fillRect(0, 0, canvas.width, canvas.height);
  for (const image of images) {
    pen.drawImage(image, 0, Math.floor((canvas.height - image.naturalHeight) / 2));
    pen.translate(image.naturalWidth, 0);
  }
  const href = URL.createObjectURL(await new Promise((resolve) => canvas.toBlob(resolve)));
  Object.assign(document.createElement("a"), { href, download: `${title()}.png` }).click();
  setTimeout(URL.revokeObjectURL, 60_000, href);
}

for (const [figure, live] of globalThis.figures) {
  const stage = figure.querySelector(".lc-stage");
  const bar = Object.assign(document.createElement("div"), { className: "lc-figure-tools" });
  const problem = Object.assign(document.createElement("span"), { role: "status" });
  const [save, open] = ["Download", "Full screen"].map((textContent) => Object.assign(document.createElement("button"), { type: "button", textContent }));
  save.addEventListener("click", () => {
    problem.textContent = "";
    download(live).catch(({ name }) => {
      problem.textContent = name === "SecurityError"
        ? "A page opened from a disk cannot make a PNG. Serve the site, or right-click a panel to save it."
        : "The picture has not loaded, so it cannot be saved.";
    });
  });
  open.addEventListener("click", () => (stage.closest("dialog") ? stage.closest("dialog").close() : enlarge(stage, live, open)));
  bar.append(problem, save, open);
  stage.append(bar);
}
