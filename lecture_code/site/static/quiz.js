// The mixed quiz. The page holds every question, out of sight, and a round shows copies of some.
"use strict";

(() => {
  const { answers, keeping, remembered } = globalThis;
  const SIZE = 10;
  const form = document.querySelector("#lc-quiz").querySelector("form"), ticks = [...form.querySelectorAll("input")];
  const [place, score, again] = ["lc-round", "lc-score", "lc-again"].map((id) => document.getElementById(id));
  const questions = new Map([...document.querySelectorAll("[data-question]")].map((box) => [box.getAttribute("data-question"), box]));
  const chapterOf = (key) => key.split("/")[1];
  const shuffled = (items) => items.map((item) => [Math.random(), item]).sort(([a], [b]) => a - b).map(([, item]) => item);
  const chosen = () => ticks.filter((tick) => tick.checked).map((tick) => tick.value);

  // The tab remembers its round, so that a reader can follow a link and come back.
  const session = (value) => remembered(`quiz:${location.pathname}`, value, "sessionStorage");
  const save = () => session(JSON.stringify({ round, unticked, ticked: chosen() }));
  const kept = JSON.parse(session() ?? "{}");
  // Each item is { key, right? }, where `right` is the outcome of its first try.
  let round = (kept.round ?? []).filter(({ key }) => questions.has(key));
  let unticked = kept.unticked ?? [];

  function tally() {
    const tried = round.filter(({ right }) => right !== undefined), right = tried.filter(({ right }) => right).length;
    const left = round.length - tried.length;
    score.textContent = !round.length ? "" : left ? `${left} of ${round.length} still to answer.` : `${right} of ${round.length} right at the first try.`;
    again.hidden = !round.length;
    save();
  }

  function ask(item, index) {
    const box = keeping.element("div", "", questions.get(item.key).cloneNode(true)).firstElementChild;
    const outcome = box.querySelector(".lc-outcome");
    const verdict = () => item.right === undefined ? [] : [item.right ? "Right at the first try." : "Missed at the first try, so it will come back."];
    box.ariaLabel = box.querySelector(".lc-source > span").textContent = `Question ${index + 1} of ${round.length}`;
    outcome.before(...shuffled([...box.querySelectorAll(".lc-choice")]));
    outcome.append(...verdict());
    keeping.onChoice(box, (right) => {
      const isFirst = item.right === undefined;
      item.right ??= right;
      keeping.telling(outcome, () => (answers.choose(item.key, right, isFirst), verdict()));
      tally();
    });
    return box;
  }

  function show() {
    place.replaceChildren(...round.map(ask));
    tally();
  }

  function start(event) {
    event.preventDefault();
    const chapters = chosen(), last = round.map(({ key }) => key);
    // The missed, then the untried, then the rest, with the last round's at the very end.
    const rank = (key) => answers.isMissed(key) ? 0 : last.includes(key) ? 3 : answers.get(key).firstTry ? 2 : 1;
    const pool = shuffled([...questions.keys()].filter((key) => chapters.includes(chapterOf(key))));
    round = pool.sort((a, b) => rank(a) - rank(b)).slice(0, SIZE).map((key) => ({ key }));
    form.querySelector("details").open = !round.length;
    show();
    if (!round.length) score.textContent = "Tick at least one chapter.";
    (place.querySelector("div") ?? ticks[0])?.focus();
  }

  function label() {
    form.querySelector("summary").textContent = `Chapters: ${chosen().length} of ${ticks.length} ticked`;
  }

  const stored = answers.keys();
  const isBegun = (tick) => stored.some((key) => chapterOf(key) === tick.value || tick.dataset.exercises.split(" ").includes(key));

  function changed() {
    unticked = ticks.filter((tick) => !tick.checked && isBegun(tick)).map((tick) => tick.value);
    label();
    save();
  }

  for (const tick of ticks) tick.checked = kept.ticked?.includes(tick.value) || (isBegun(tick) && !unticked.includes(tick.value));
  for (const button of form.querySelectorAll("button[value]")) {
    button.addEventListener("click", () => (ticks.forEach((tick) => tick.checked = button.getAttribute("value") === "all"), changed()));
  }
  form.addEventListener("change", changed);
  form.addEventListener("submit", start);
  again.addEventListener("click", start);
  form.querySelector("details").open = !round.length;
  form.hidden = false;
  label();
  show();
})();
