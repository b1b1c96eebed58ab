// Gives each figure that has a live version a button, which fetches Python and starts it.
"use strict";

(() => {
  const { answers, keeping: { element }, startPython } = globalThis;
  const folder = new URL(`${document.documentElement.dataset.content_root}_static/`, location.href);
  // A worker of their own, so that stopping a cell does not clear a reader's points.
  const python = startPython();
  let turn = Promise.resolve();

  function offer(script) {
    const job = JSON.parse(script.textContent), stage = script.closest(".lc-stage");
    const [bar, place, status] = [element("div", "lc-invite"), element("div", "lc-place"), element("span", "")];
    const [start, restore] = [element("button", "", "Try it live"), element("button", "", "Restore the book's code")];
    const code = Object.assign(element("a", "", "Edit its code"), { href: job.address });
    const edited = () => job.before.filter(({ key, source }) => (answers.get(key).code ?? source) !== source);
    let figure;

    function account() {
      const live = stage.classList.contains("lc-taken");
      [restore.hidden, code.hidden] = [!live || !edited().length, !live || !job.address];
      start.textContent = live ? "Close" : "Try it live";
      status.textContent = !live ? job.invitation : edited().length ? "This runs your edited code." : "";
    }

    async function ask(events) {
      const before = job.before.map((cell) => ({ ...cell, source: answers.get(cell.key).code ?? cell.source }));
      const progress = (share) => (status.textContent = `Loading Python, on first use only: ${Math.min(100, Math.round(100 * share))}%`);
      const reply = await python.run({ ...job, before, events }, { progress }, 20);
      if (reply.panels) stage.classList.toggle("lc-taken", !place.hidden);
      if (status.textContent.startsWith("Loading") || !reply.panels) account();
      return reply.status ? { error: reply.message, finished: true } : reply;
    }

    start.addEventListener("click", async () => {
      if (location.protocol === "file:") return status.textContent = python.FROM_DISK;
      if (start.ariaBusy === "true") return;
      if (figure) {
        place.hidden = !place.hidden;
        stage.classList.toggle("lc-taken", !place.hidden);
        figure.pause();
        return account(), place.hidden || figure.tell();
      }
      [start.ariaBusy, status.textContent] = ["true", "Loading…"];
      const send = (events) => (turn = turn.then(() => ask(events)));
      try {
        const [{ takeOver }, { paint }] = await Promise.all([import(`${folder}live.js`), import(`${folder}plots.js`), send([])]);
        stage.classList.add("lc-taken");
        figure = takeOver(place, send, paint);
        account();
      } catch {
        status.textContent = "The figure could not be downloaded. Check your connection, and reload the page.";
      }
      start.ariaBusy = "false";
    });
    restore.addEventListener("click", () => edited().forEach(({ key }) => answers.write(key, undefined)));
    // A reader's edit is picked up when the figure is next in view, and not at every key.
    const near = new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && (near.disconnect(), figure?.tell()));
    for (const { key } of job.before) answers.watch(key, () => (account(), near.disconnect(), near.observe(place)));
    status.role = "status";
    bar.append(start, status, restore, code);
    stage.prepend(bar, place);
    account();
  }

  document.querySelectorAll("script.lc-hands-job").forEach(offer);
})();
