// Gives each coding exercise and from-scratch cell an editor, and buttons that run it.
"use strict";

(() => {
  const { answers, keeping } = globalThis, python = globalThis.startPython();
  const { element } = keeping;
  const scratch = [];
  const folder = new URL(`${document.documentElement.dataset.content_root}_static/`, location.href);
  let fetching;

  function fetchEditor() {
    const src = `${folder}runtime/editor.js`;
    return fetching ??= new Promise((onload, onerror) =>
      document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }))
    );
  }

  function prepare(cell) {
    const job = JSON.parse(cell.querySelector(":scope > script").textContent);
    const above = job.checker ? [] : [...scratch];
    const [run, stop, reset] = [job.checker ? "Check" : "Run", "Stop", "Reset"].map((word) => element("button", "", word));
    const [bar, notice] = [element("div", "lc-buttons"), element("p", "lc-notice")];
    const [printed, verdict] = [element("pre", "lc-printed"), element("p", "lc-verdict")];
    const [shown, clock] = [element("div", "lc-shown"), Object.assign(element("span", ""), { ariaHidden: "true" })];
    const original = element("p", "lc-original", "In the book, with its own code:");
    const earlier = keeping.earlierVersions(job.key, (code) => (replace(code), run.focus()));
    let source = job.source, editor, result, busy = false, clearing = [];

    const before = () => job.before ?? above.map(({ current }) => current());
    // A result belongs to the code that gave it, and shows only while that code stands.
    const inputs = () => JSON.stringify([before(), source]);
    const own = (code) => code === job.source ? undefined : code;

    function storing(action) {
      try {
        action();
        notice.replaceChildren();
      } catch (error) {
        notice.replaceChildren(error.message, " ", keeping.exportButton());
      }
    }

    function say(status, message = "") {
      verdict.dataset.status = status;
      const word = status && element("b", "", `${status[0].toUpperCase()}${status.slice(1)}${status.endsWith("ing") ? "…" : "."} `);
      verdict.replaceChildren(word, message);
    }

    function draw() {
      const fresh = result?.inputs === inputs(), { code, done } = answers.get(job.key);
      cell.setAttribute("aria-busy", String(busy));
      // Stop keeps its place and its tab stop, so that a late press lands on nothing else.
      stop.setAttribute("aria-disabled", String(!busy));
      printed.hidden = shown.hidden = !fresh;
      original.hidden = !fresh && source === job.source && !above.some(({ edited }) => edited());
      earlier.refresh();
      if (busy) return;
      if (fresh) say(result.status, result.message);
      else if (done && code === source) say("right", "This answer passed when you last checked it.");
      else say("");
    }

    const drawAll = () => job.checker ? draw() : scratch.forEach((each) => each.draw());

    function recall() {
      const { code = job.source } = answers.get(job.key);
      if (code !== source) {
        source = code;
        editor?.show(code);
      }
      drawAll();
    }

    function changed(text) {
      if (text === source) return;
      const typedOver = source;
      source = text;
      storing(() => answers.write(job.key, own(text), typedOver));
      drawAll();
      keeping.offerExport(cell);
    }

    function replace(code) {
      storing(() => answers.write(job.key, own(code)));
      recall();
    }

    async function start() {
      if (location.protocol === "file:") return say("not run", python.FROM_DISK);
      if (busy) return;
      const sent = source;
      if (own(sent) !== undefined) keeping.persist();
      [busy, result, printed.textContent] = [true, { inputs: inputs() }, ""];
      clearing.splice(0).forEach((clear) => clear());
      shown.replaceChildren();
      draw();
      say("starting");
      const began = Date.now(), ticking = setInterval(() => (clock.textContent = ` ${Math.round((Date.now() - began) / 1000)} s`), 1000);
      let drawing = Promise.resolve();
      clock.textContent = "";
      const { status, message } = await python.run({ ...job, before: before(), source: sent }, {
        progress: (share) => {
          const bar = Object.assign(document.createElement("progress"), { value: share, ariaLabel: "Download" });
          if (verdict.dataset.status === "loading") verdict.querySelector("progress").value = share;
          else say("loading", "Python, about 19 MB, on first use only. "), verdict.append(bar);
        },
        running: () => (say("running"), verdict.append(clock)),
        stage: (name) => (say("running", name && `First, ${name}.`), verdict.append(clock)),
        printed: (text) => printed.append(text),
        shown: (text) => (drawing = drawing.then(() => import(`${folder}plots.js`)).then(({ plot }) => void clearing.push(plot(shown, JSON.parse(text).value)))),
      }, job.checker ? 60 : 360);
      await drawing.catch((error) => shown.append(`A plot could not be drawn. ${error.message}`));
      clearInterval(ticking);
      [busy, result] = [false, { ...result, status, message }];
      if (["right", "wrong"].includes(status)) storing(() => answers.mark(job.key, sent, status === "right"));
      draw();
      if (result.inputs !== inputs()) say("changed", `The code changed while it ran. Press ${run.textContent} again.`);
    }

    run.addEventListener("click", start);
    stop.addEventListener("click", () => busy && python.stop());
    reset.addEventListener("click", () => replace(job.source));
    printed.tabIndex = 0;
    verdict.setAttribute("role", "status");
    notice.setAttribute("role", "status");
    bar.append(run, stop, element("span", "lc-hint", "Ctrl+Enter runs · Ctrl+] indents"), reset);
    const input = cell.querySelector(".cell_input");
    // Sphinx would take "/" to mean search, and the arrows to turn the page.
    input.addEventListener("keydown", (event) => event.stopPropagation());
    input.after(bar, notice, printed, shown, verdict);
    cell.querySelector(".cell_output")?.before(original);
    cell.append(earlier.box);
    cell.classList.add("lc-live");
    if (!job.checker) scratch.push({ draw, current: () => ({ name: job.name, source }), edited: () => source !== job.source });
    recall();
    answers.watch(job.key, recall);

    // An editor is costly, so it waits until the reader comes near.
    const near = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      near.disconnect();
      fetchEditor().then(() => {
        const label = `The code of ${job.name}`;
        editor = globalThis.makeEditor({ parent: input, text: source, label, changed, run: start });
        cell.classList.add("lc-editing");
      }, () => (notice.textContent = "The editor could not be downloaded. Reload the page to try again; your work is kept."));
    }, { rootMargin: "200% 0px" });
    near.observe(cell.closest("section") ?? cell);
  }

  document.querySelectorAll(".lc-runnable").forEach(prepare);
})();
