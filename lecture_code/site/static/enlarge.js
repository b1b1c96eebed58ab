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

// Images or canvases in rows, on white, as one PNG.
globalThis.savePicture = async (parts, name, across = parts.length) => {
  await Promise.all(parts.map((part) => part.decode?.()));
  const [widths, heights] = [parts.map((part) => part.naturalWidth ?? part.width), parts.map((part) => part.naturalHeight ?? part.height)];
  const [wide, tall] = [Math.max(...widths), Math.max(...heights)];
  const canvas = Object.assign(document.createElement("canvas"), { width: wide * Math.min(across, parts.length), height: tall * Math.ceil(parts.length / across) });
  const pen = Object.assign(canvas.getContext("2d"), { fillStyle: "#fff" });
  pen.fillRect(0, 0, canvas.width, canvas.height);
  parts.forEach((part, i) => pen.drawImage(part, wide * (i % across), tall * Math.floor(i / across) + Math.floor((tall - heights[i]) / 2)));
  const href = URL.createObjectURL(await new Promise((resolve) => canvas.toBlob(resolve)));
  Object.assign(document.createElement("a"), { href, download: `${name}.png` }).click();
  setTimeout(URL.revokeObjectURL, 60_000, href);
};

for (const [figure, live] of globalThis.figures) {
  const stage = figure.querySelector(".lc-stage");
  const bar = Object.assign(document.createElement("div"), { className: "lc-figure-tools" });
  const problem = Object.assign(document.createElement("span"), { role: "status" });
  const [save, open] = ["Download", "Full screen"].map((textContent) => Object.assign(document.createElement("button"), { type: "button", textContent }));
  save.addEventListener("click", () => {
    problem.textContent = "";
    const parts = stage.matches(".lc-taken") ? [...stage.querySelectorAll("canvas")] : live.images;
    globalThis.savePicture(parts, live.title()).catch(({ name }) => {
      problem.textContent = name === "SecurityError"
        ? "A page opened from a disk cannot make a PNG. Serve the site, or right-click a panel to save it."
        : "The picture has not loaded, so it cannot be saved.";
    });
  });
  open.addEventListener("click", () => (stage.closest("dialog") ? stage.closest("dialog").close() : enlarge(stage, live, open)));
  bar.append(problem, save, open);
  stage.append(bar);
}
