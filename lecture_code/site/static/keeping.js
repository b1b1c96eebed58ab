// What a reader sees of their stored work: its earlier versions, and the way to a safe copy.
"use strict";

globalThis.keeping = (() => {
  const { answers } = globalThis;
  let asked, offered;

  // `properties` may be just the class. Children that are strings stay text.
  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), typeof properties === "string" ? { className: properties } : properties);
    made.append(...children);
    return made;
  }

  // Shows in `place` what `action` returns, or else why it failed.
  function telling(place, action) {
    try {
      place.replaceChildren(...action() ?? []);
    } catch (error) {
      place.textContent = error.message;
    }
  }

  // Tells `listener` whether each choice that the reader opens is the right one.
  function onChoice(question, listener) {
    for (const choice of question.querySelectorAll(".lc-choice")) {
      choice.querySelector("summary").addEventListener("click", () => choice.open || listener(choice.matches(".lc-right")));
    }
  }

  function download() {
    const href = URL.createObjectURL(new Blob([answers.exported()], { type: "application/json" }));
    Object.assign(document.createElement("a"), { href, download: "learning-and-regression-answers.json" }).click();
  }

  function exportButton() {
    const button = element("button", "lc-small", "Export my work");
    button.addEventListener("click", download);
    return button;
  }

  // Firefox puts this to the reader, so it should follow a click and not interrupt typing.
  const persist = () => asked ??= navigator.storage?.persist?.();

  // Once in a page, unless the browser has promised to keep what it stores.
  async function offerExport(place) {
    if (offered) return;
    offered = true;
    if (await navigator.storage?.persisted?.()) return;
    const offer = element("p", "lc-offer", "Only this browser holds your work, and it may clear it. Safari does after a week away. ");
    offer.append(exportButton());
    place.append(offer);
  }

  // A folded list, and a function that fills it. `restore` is given the chosen code.
  function earlierVersions(key, restore) {
    const [box, summary, list] = [element("details", "lc-earlier"), element("summary", ""), element("div", "")];
    let listed;
    function entry({ code, done }, index) {
      const [item, text] = [element("div", "lc-version"), element("pre", "", code)];
      const button = element("button", "lc-small", `Restore ${index + 1}`);
      button.addEventListener("click", () => restore(code));
      text.tabIndex = 0;
      item.append(button, done ? " This one passed." : "", text);
      return item;
    }
    function refresh() {
      const { earlier = [] } = answers.get(key);
      if (listed === (listed = JSON.stringify(earlier))) return;
      box.hidden = !earlier.length;
      summary.textContent = `Your earlier versions (${earlier.length})`;
      list.replaceChildren(...earlier.map(entry));
    }
    box.append(summary, list);
    return { box, refresh };
  }

  return { element, telling, onChoice, download, exportButton, persist, offerExport, earlierVersions };
})();
