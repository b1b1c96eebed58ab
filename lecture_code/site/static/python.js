// Makes a Python that starts when it is first wanted, and runs one job at a time.
"use strict";

globalThis.startPython = () => {
  const FROM_DISK = "A page opened from a disk cannot start Python. Serve the site, with “make serve” or " +
    "“python -m http.server” in its folder, or run the chapter as a notebook.";
  const address = new URL(`${document.documentElement.dataset.content_root}_static/worker.js`, location.href);
  let worker, finish, timer;

  // A worker that is busy cannot be asked to stop, so it is thrown away.
  function end(status, message) {
    if (!finish) return;
    worker.terminate();
    worker = undefined;
    finish({ status, message });
  }

  function allow(seconds, status, message) {
    clearTimeout(timer);
    timer = setTimeout(end, 1000 * seconds, status, message);
  }

  // A worker that fails to load does not say why, so ask the server.
  async function whyNoWorker() {
    const response = await fetch(address).catch(() => null);
    const type = response?.headers.get("Content-Type");
    if (!response) return "Python could not be downloaded. Check your connection, and try again.";
    const fault = !response.ok ? `answered ${response.status} for worker.js` : !/javascript/.test(type) && `sends worker.js as ${type}, and not as JavaScript`;
    return `Python could not start. ${fault ? `The server ${fault}, so tell whoever published this site.` : "This browser, or the site's security policy, refused to run its worker."}`;
  }

  // `on` has a listener for each of progress, running, stage, printed and shown.
  function run(job, on, seconds) {
    end("stopped", "Another cell was started.");
    const stalled = (what = "Python") => allow(60, "failed", `${what} has stopped downloading. Check your connection, and try again.`);
    stalled();
    worker ??= new Worker(address, { type: "module" });
    worker.onerror = async () => end("failed", await whyNoWorker());
    worker.onmessage = ({ data: { kind, value } }) => {
      if (kind === "progress") stalled();
      if (kind === "fetching") stalled(value);
      if (kind === "running") allow(seconds, "stopped", `It ran for ${seconds} seconds. Is there a loop that never ends?`);
      if (kind === "broken") end("failed", value);
      if (kind === "done") finish(value);
      on[kind]?.(value);
    };
    worker.postMessage(job);
    return new Promise((resolve) => {
      finish = (result) => {
        clearTimeout(timer);
        finish = undefined;
        resolve(result);
      };
    });
  }

  return { FROM_DISK, run, stop: () => end("stopped", "Your code is as you left it.") };
};
