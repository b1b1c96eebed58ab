// The form for a reader's own table. It writes the notebook's cell of settings, runs the
// page's cells in order, and gathers what they show. It holds no model, and stores nothing.
"use strict";

(() => {
  const { cells, keeping: { element } } = globalThis, { python, scratch } = cells;
  const PATH = "my_data.csv", MOST_MB = 10, FEWEST_ROWS = 5;
  /** @type {any} */
  const home = document.getElementById("lc-own");
  const form = home.querySelector("form"), clearing = [];
  const [choices, list, findings] = [".lc-choices", "ul", ".lc-findings"].map((selector) => home.querySelector(selector));
  const [reading, running] = home.querySelectorAll(".lc-verdict"), settings = Number(form.dataset.settings);
  const field = (name) => form.elements[name];
  const ticked = (name) => [...list.querySelectorAll(`[name="${name}"]:checked`)].map((box) => box.value);
  const inputs = () => ticked("input").filter((name) => name !== field("target").value && name !== field("subject").value);
  const say = (place, text, status = "") => Object.assign(place, { textContent: text }).setAttribute("data-status", status);
  // The table reader's refusals are written for people, so they need no traceback.
  const plain = (message) => message.replace(/^ValueError: (.*?)(\nLine \d+ of .*)?$/s, "$1").replaceAll(PATH, "Your file");
  // A result is shown only in the turn that asked for it.
  let turn = 0, title = "", columns = [], stale = false;

  function options() {
    const all = [["categories", ticked("category")], ...["decimal", "date_order"].map((name) => [name, field(name).value])];
    return all.filter(([, value]) => value.length);
  }

  // A string in JSON is a string in Python, whatever quotes, backslashes or newlines it holds.
  const literal = (value) => Array.isArray(value) ? `[${value.map(literal).join(", ")}]` : value ? JSON.stringify(value) : "None";

  function fill() {
    const lines = Object.entries({ path: PATH, inputs: inputs(), target: field("target").value, subject: field("subject").value });
    const others = options().map((pair) => pair.map(literal).join(": ")).join(", ");
    scratch[settings].fill([...lines.map(([name, value]) => `${name} = ${literal(value)}`), `options = {${others}}`].join("\n"));
    for (const box of list.querySelectorAll("input[name=input]")) box.toggleAttribute("disabled", ["target", "subject"].some((name) => field(name).value === box.value));
  }

  function busy(now) {
    form.ariaBusy = String(now);
    field("stop").ariaDisabled = String(!now);
  }

  // Results never outlive the choices that gave them.
  function begin() {
    if (form.ariaBusy === "true") python.stop();
    clearing.splice(0).forEach((clear) => clear?.());
    findings.replaceChildren();
    say(running, "");
    busy(false);
    return ++turn;
  }

  function ask(job, place, doing, listeners = {}) {
    const progress = (share) => say(place, `Loading Python, on first use only: ${Math.min(100, 10 * Math.round(10 * share))}%`);
    say(place, doing);
    return python.run({ ...job, file: cells.file }, { progress, running: () => say(place, doing), ...listeners }, 360);
  }

  function entry({ name, kind, how, holds, note }, wanted, isCategory) {
    const item = element("li", ""), tick = (group, words, checked) => {
      const box = Object.assign(document.createElement("input"), { type: "checkbox", name: group, value: name, checked });
      if (group === "category") box.ariaLabel = `${name} is a category`;
      item.appendChild(element("label", "")).append(box, " ", words);
    };
    tick("input", element("b", "", name), wanted);
    if (isCategory || kind !== "categories" || how.includes("'NA'")) tick("category", "is a category", isCategory);
    const question = note.replace(/: pass decimal=.*/, ". Choose the decimal mark below.").replace(/: pass date_order=.*/, ". Choose the order of dates below.");
    if (question !== note) form.querySelector("details").open = true;
    item.append(element("small", "", `${kind}: ${holds}${how === "as written" ? "" : ` (${how.replace("as written; ", "")})`}`), element("em", "", question));
    return item;
  }

  async function describe(start = {}) {
    const mine = begin(), [had, coded] = [ticked("input"), ticked("category")];
    stale = true;
    busy(true);
    if (columns.length) fill();
    const reply = await ask({ describe: Object.fromEntries(options()) }, reading, `Reading ${title}…`);
    if (mine !== turn) return;
    busy(false);
    if (!reply.columns) return say(reading, plain(reply.message), "failed");
    if (reply.rows && reply.rows < FEWEST_ROWS) return say(reading, `${title} has too few rows. It takes at least ${FEWEST_ROWS} to compare models.`, "failed");
    const [before, focused] = [columns, list.querySelector(":focus")];
    [columns, stale] = [reply.columns, false];
    // A column keeps its tick, unless this reading has changed whether it is of use.
    const wanted = ({ name, useful }, i) => start.inputs?.includes(name) ?? (before[i]?.useful === useful ? had.includes(name) : useful);
    list.replaceChildren(...columns.map((column, i) => entry(column, wanted(column, i), coded.includes(column.name))));
    [...list.querySelectorAll("input")].find(({ name, value }) => name === focused?.name && value === focused.value)?.focus();
    if (!before.length) {
      const target = start.target ?? (columns.findLast(({ useful, kind }) => useful && kind !== "dates") ?? columns.at(-1)).name;
      field("target").replaceChildren(...columns.map(({ name }) => new Option(name, name, false, name === target)));
      field("subject").replaceChildren(new Option("None", ""), ...columns.map(({ name }) => new Option(name, name)));
    }
    say(reading, `${title} has ${reply.rows ? `${reply.rows.toLocaleString("en")} rows and ` : ""}${columns.length} column${columns.length > 1 ? "s" : ""}.`);
    choices.toggleAttribute("hidden", false);
    fill();
  }

  async function take(file, start) {
    const mine = begin(), refuse = (why) => say(reading, `${file.name} ${why}`, "failed");
    choices.toggleAttribute("hidden", true);
    if (/\.(xls[xmb]?|ods|numbers)$/i.test(file.name)) return refuse("is a workbook. Save its sheet as “CSV UTF-8”, and choose that file.");
    if (file.size > MOST_MB * 1e6) return refuse(`is too large: the limit here is ${MOST_MB} MB. Keep fewer rows, or use the notebook, which takes 100 MB.`);
    const reader = new FileReader();
    await new Promise((onloadend) => Object.assign(reader, { onloadend }).readAsDataURL(file));
    if (mine !== turn) return;
    if (reader.error) return refuse("could not be opened. Choose a single CSV file.");
    if (!file.size) return refuse("is empty. It needs a row of headings, and then a row for each example.");
    [title, columns, cells.file] = [file.name, [], { path: PATH, serial: mine, base64: `${reader.result}`.split(",").pop() }];
    list.replaceChildren();
    field("decimal").value = field("date_order").value = "";
    await describe(start);
  }

  // Results go under the heading of the section that explains them. A subsection's go last.
  function placeFor(cell) {
    const section = cell.closest("section"), heading = section.firstElementChild.closest("h2, h3") ?? section.querySelector("h2, h3");
    let part = findings.querySelector(`[data-section="${section.id}"]`);
    if (!part) {
      part = findings.insertBefore(element("div", heading.matches("h3") ? "lc-later" : ""), findings.querySelector(".lc-later"));
      part.setAttribute("data-section", section.id);
      part.appendChild(element("h2", "")).append(Object.assign(element("a", "", heading.firstChild.textContent), { href: `#${section.id}` }));
    }
    return part;
  }

  async function compare() {
    const mine = begin(), code = scratch.map(({ current }) => current());
    if (!inputs().length) return say(running, "Tick at least one input, other than the target.", "failed");
    busy(true);
    running.scrollIntoView({ block: "center" });
    for (const [k, { cell }] of scratch.entries()) {
      let drawing = Promise.resolve(), words;
      const then = (step) => (drawing = drawing.then(() => mine === turn && step(placeFor(cell))));
      const reply = await ask({ ...code[k], before: code.slice(0, k) }, running, "Working… Results appear below as they come.", {
        printed: (text) => then((place) => (words ??= place.appendChild(element("p", ""))).append(text)),
        shown: (text) => then(async (place) => (words = undefined, clearing.push(await cells.show(place, text)))),
      });
      await drawing.catch((error) => findings.append(`A result could not be drawn. ${error.message}`));
      if (mine !== turn) return;
      if (reply.status === "ran") continue;
      busy(false);
      return say(running, reply.status === "stopped" ? `Stopped. ${reply.message}` : k > settings + 1 ? reply.message : plain(reply.message), "failed");
    }
    busy(false);
    say(running, "Done. Each heading leads to its code and its explanation.");
  }

  async function penguins() {
    const address = `${document.documentElement.dataset.content_root}_static/runtime/python/lecture_code/datasets/files/penguins.csv`;
    const content = await fetch(address).then((response) => response.ok ? response.blob() : null).catch(() => null);
    if (!content) return say(reading, "The penguins could not be downloaded. Check your connection, and try again.", "failed");
    take(new File([content], "penguins.csv"), { target: "body_mass_g", inputs: ["flipper_length_mm", "sex", "species"] });
  }

  const changed = (name) => stale || ["category", "decimal", "date_order"].includes(name) ? describe() : (begin(), fill());

  if (location.protocol === "file:") return;
  for (const part of home.children) part.toggleAttribute("hidden");
  form.addEventListener("submit", (event) => (event.preventDefault(), form.ariaBusy === "true" || compare()));
  form.addEventListener("change", ({ target }) => {
    if (target.name !== "file") return changed(target.name);
    if (target.files[0]) take(target.files[0]);
    // The same file may be chosen again, after it has been mended.
    target.value = "";
  });
  for (const name of ["all", "none"]) {
    field(name).addEventListener("click", () => (list.querySelectorAll("[name=input]").forEach((box) => (box.checked = name === "all")), changed(name)));
  }
  field("penguins").addEventListener("click", penguins);
  field("stop").addEventListener("click", () => form.ariaBusy === "true" && python.stop());
  // Anywhere else, a dropped file would replace the page, or be pasted into an editor and stored.
  for (const kind of ["dragover", "drop"]) {
    addEventListener(kind, (event) => {
      const { types, files } = /** @type {DragEvent} */ (event).dataTransfer;
      if (!types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      if (kind === "drop" && files[0]) form.scrollIntoView({ block: "center" }), take(files[0]);
    }, true);
  }
})();
