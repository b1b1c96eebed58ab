// From what a reader typed to the entries that they meant. MiniSearch ranks them.
"use strict";

globalThis.finding = (() => {
  const { MiniSearch, searchEntries } = globalThis;
  // A number such as 2.6 is one word.
  const WORD = /\d+(?:\.\d+)*|[\p{L}_]+/gu;
  const FORMULA = /⟦.*?⟧/g;
  const SHORT = new Map(Object.entries({ eq: "equation", eqn: "equation", fig: "figure", ex: "exercise", ch: "chapter", chap: "chapter" }));
  // These pages name many things, and teach none.
  const LISTS = /\/(reference|bibliography)\.html/;
  const IDLE = new Set("a an and are do does how i in is of the to what why".split(" "));

  // One form for a word with or without accents, a plural's s or an American z.
  const stem = (word) =>
    word.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "").replace(/(?<=...[iy])z(?=e|ing|ation)/, "s").replace(/(?<=..[^su])s$/, "");
  const words = (text) => text.replace(FORMULA, " ").toLowerCase().match(WORD) ?? [];
  const isLong = (term) => /^\p{L}{4}/u.test(term);

  // Each word's stem; and for each stem, one spelling and the number of its uses.
  const stems = new Map(), known = new Map();
  const index = new MiniSearch({
    fields: ["title", "text", "symbols"],
    tokenize: words,
    processTerm: (word) => stems.get(word) ?? stem(word),
  });
  // "9. Backpropagation" is also called "chapter 9".
  const titles = searchEntries.map(({ title, page }) => (title === page ? title.replace(/^\d/, "chapter $&") : title));
  for (const word of searchEntries.flatMap(({ title, text, symbols }) => words(`${title} ${text} ${symbols}`))) {
    if (!stems.has(word)) stems.set(word, stem(word));
    const use = known.get(stems.get(word)) ?? { word, count: 0 };
    known.set(stems.get(word), { word: use.word, count: use.count + 1 });
  }
  index.addAll(searchEntries.map((entry, id) => ({ ...entry, title: titles[id], id })));
  const names = titles.map((title) => ` ${words(title).map(stem).join(" ")} `);

  // An entry that is called just what was asked for comes first.
  function search(wanted, combineWith = "AND") {
    const phrase = ` ${wanted.map(stem).join(" ")} `;
    const closeness = (name) => (name === phrase ? 20 : name.startsWith(phrase) ? 5 : name.includes(phrase) ? 3 : 1);
    const boostDocument = (id) => closeness(names[id]) * (LISTS.test(searchEntries[id].url) ? 0.08 : 1);
    return index.search(wanted.join(" "), { boost: { title: 4, symbols: 0.3 }, prefix: isLong, boostDocument, combineWith });
  }

  // A word that the book lacks may be two run together, or a slip for the one near it that matters most.
  function mend(word) {
    if (!isLong(word) || search([word]).length) return [word];
    const near = (fuzzy) =>
      [...new Set(index.search(word, { fuzzy }).flatMap(({ terms }) => terms))].filter((term) => known.has(term) && term.replaceAll("_", "") !== stem(word))
        .map((term) => known.get(term)).map((use) => ({ ...use, score: search([use.word])[0].score * Math.log1p(use.count) }))
        .sort((a, b) => b.score - a.score).slice(0, 1).map((use) => [use.word]);
    const halves = [...word].map((_, i) => [word.slice(0, i), word.slice(i)])
      .filter((pair) => pair.every((half) => half.length > 2 && known.has(stem(half))));
    return [...near(1), ...halves, ...(word.length > 5 ? near(2) : []), [word]][0];
  }

  // "back propagation" may also be one word.
  const joinings = (wanted) =>
    wanted.slice(1).map((word, i) => [...wanted.slice(0, i), wanted[i] + word, ...wanted.slice(i + 2)])
      .filter((joined, i) => isLong(joined[i]) && known.has(stem(joined[i])));

  function best(readings) {
    const ranked = readings.flatMap((reading) => search(reading)).sort((a, b) => b.score - a.score);
    const seen = new Set();
    return ranked.filter(({ id }) => !seen.has(id) && seen.add(id));
  }

  // The entries; the words that were looked for, if they had to be mended; and whether any were left out.
  function find(query) {
    const typed = words(query.slice(0, 200).replace(/^\s*\((\d+\.\d+)\)\s*$/, "equation $1"))
      .map((word, i, all) => (/^\d/.test(all[i + 1]) && SHORT.get(word)) || word);
    const telling = typed.filter((word) => !IDLE.has(word));
    const wanted = telling.length ? telling : typed;
    const exact = best([typed, wanted, ...joinings(typed)]);
    if (exact.length) return { found: exact };
    const mended = wanted.flatMap(mend), close = search(mended);
    if (close.length) return { found: close, mended: mended.join(" ") };
    // Other equations are no answer to one that does not exist.
    return { found: wanted.some((word) => /\d\.\d/.test(word)) ? [] : search(mended, "OR"), partly: true };
  }

  return { find, stem, WORD };
})();
