// Notes which questions and pencil exercises are done or were missed, and fills in the progress page.
"use strict";

(() => {
  const { answers, keeping } = globalThis;
  const { telling } = keeping;

  for (const box of document.querySelectorAll(".admonition[data-key]")) {
    const key = box.getAttribute("data-key");
    const notice = Object.assign(document.createElement("p"), { className: "lc-notice", role: "status" });
    const record = (done) => telling(notice, () => answers.update(key, { done }));
    // A chapter has one first try. A reader who knows the answer may read the other replies freely.
    const isNew = () => !answers.get(key).firstTry && !answers.isDone(key);
    keeping.onChoice(box, (right) => telling(notice, () => answers.choose(key, right, isNew())));
    if (box.matches(".exercise")) {
      const label = Object.assign(document.createElement("label"), { className: "lc-done" });
      const tick = Object.assign(document.createElement("input"), { type: "checkbox" });
      const recall = () => tick.checked = answers.isDone(key);
      tick.addEventListener("change", () => record(tick.checked));
      answers.watch(key, recall);
      recall();
      label.append(tick, " I have done this");
      box.append(label);
    }
    box.append(notice);
  }

  const list = document.querySelector("#lc-progress");
  if (!list) return;
  const notice = list.querySelector("#lc-notice");
  const [save, open] = [list.querySelector("button"), list.querySelector("input")];

  function count() {
    for (const cell of list.querySelectorAll("td")) {
      const items = [...cell.querySelectorAll("a")];
      for (const item of items) {
        item.classList.toggle("lc-item-done", answers.isDone(item.dataset.key));
        item.classList.toggle("lc-item-missed", answers.isMissed(item.dataset.key));
      }
      const [done, missed] = [".lc-item-done", ".lc-item-missed"].map((kind) => cell.querySelectorAll(kind).length);
      cell.querySelector(".lc-count").textContent = `${done} of ${items.length}${missed ? `, ${missed} to revise` : ""}`;
    }
    const missed = list.querySelectorAll(".lc-item-missed").length;
    list.querySelector("#lc-missed").textContent = missed ? `You have ${missed} question${missed > 1 ? "s" : ""} to revise, marked ✗ below.` : "";
  }

  // A link to an item whose code differed, and what became of the two.
  function clash({ key, replaced }) {
    const [kind, name] = key.split("/"), links = [...list.querySelectorAll("a")];
    const item = links.find((a) => a.dataset.key === key);
    const chapter = links.find((a) => a.pathname.endsWith(`/${name}.html`));
    const words = item ? `Exercise ${item.textContent}` : chapter ? `A ${kind} in ${chapter.textContent}` : key;
    const link = keeping.element("a", "", words);
    if (item ?? chapter) link.href = (item ?? chapter).href;
    return ["\n", link, replaced ? ": the file's code passed, so it takes the place of your draft." : ": yours stays in the editor."];
  }

  function report({ count, clashes }) {
    const opening = clashes.length ? " These had different code in the file. The other is under “Your earlier versions”, below each." : "";
    return [`Imported ${count} item(s).${opening}`, ...clashes.flatMap(clash)];
  }

  save.addEventListener("click", () => (keeping.download(), keeping.persist()));

  open.addEventListener("change", async () => {
    const [file] = open.files;
    const text = file.size <= 5e6 ? await file.text() : null;
    telling(notice, () => {
      try {
        if (text === null) throw new Error("This file is over 5 MB, which no file of answers is.");
        return report(answers.load(text));
      } catch (error) {
        return [`${error.message} Nothing was changed.`];
      } finally {
        open.value = "";
        count();
      }
    });
  });

  save.disabled = open.disabled = false;
  for (const event of ["pageshow", "storage"]) addEventListener(event, count);
})();
