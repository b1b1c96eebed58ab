// The reader's work, kept in the browser: one record for each exercise, question and edited
// cell, so that two tabs never write over each other's items. A record is
// { version, code?, done?, earlier?: [{ code, done? }] }, where `done` belongs to its `code`.
"use strict";

globalThis.answers = (() => {
  const VERSION = 1;
  const FORMAT = "lecture-code-answers";
  const KEY = /^(exercise|question|cell)\/\S+$/;
  // The site's folder tells two books on one host apart.
  const prefix = `lecture-code:${new URL(document.documentElement.dataset.content_root, location.href).pathname}:`;
  // What the browser refused to store. It lasts as long as the page, and can be exported.
  const unsaved = new Map();

  const is = (value, type) => [type, "undefined"].includes(typeof value);
  const isVersion = (version) => typeof version?.code === "string" && is(version.done, "boolean");
  const isSound = (record) =>
    record?.version === VERSION && is(record.code, "string") && is(record.done, "boolean") &&
    (record.earlier === undefined || (Array.isArray(record.earlier) && record.earlier.every(isVersion)));

  function attempt(action) {
    try {
      return action();
    } catch {
      return undefined;
    }
  }

  const stored = (key) => unsaved.get(key) ?? attempt(() => JSON.parse(localStorage.getItem(prefix + key)));

  function get(key) {
    const record = stored(key);
    return isSound(record) ? record : {};
  }

  // This and the functions that call it throw an Error whose message is written for the reader.
  function update(key, changes) {
    if (stored(key)?.version > VERSION) {
      throw new Error("A later edition of the book saved this answer. Reload the page to change it.");
    }
    const record = { ...get(key), ...changes, version: VERSION };
    try {
      localStorage.setItem(prefix + key, JSON.stringify(record));
      unsaved.delete(key);
    } catch (error) {
      unsaved.set(key, record);
      const cause = error.name === "QuotaExceededError" ? "The browser's storage is full" : "The browser refuses storage";
      throw new Error(`${cause}, so new work is not being kept.`);
    } finally {
      dispatchEvent(new Event(`lc-answer ${key}`));
    }
  }

  // Every piece of code in these records, once. One that passed in any of them has passed.
  function versions(...records) {
    const all = [...records, ...records.flatMap((record) => record.earlier ?? [])].filter(isVersion);
    return [...new Set(all.map(({ code }) => code))].map((code) => ({
      code,
      done: all.filter((version) => version.code === code).reduce((done, version) => done || version.done, undefined),
    }));
  }

  // The record that shows `code`, or the book's if that is undefined, and keeps all the rest.
  function showing(code, all) {
    const earlier = all.filter((version) => version.code !== code);
    return { code, done: all.find((version) => version.code === code)?.done, earlier: earlier.length ? earlier : undefined };
  }

  // The only code that is ever dropped is a draft that the reader is typing over.
  function write(key, code, typedOver) {
    update(key, showing(code, versions(get(key)).filter((version) => version.done || version.code !== typedOver)));
  }

  // The reader may have typed on since `code` went to be checked.
  function mark(key, code, done) {
    const record = get(key), others = versions(record).filter((version) => version.code !== code);
    const wanted = done || others.length < versions(record).length;
    update(key, showing(record.code, wanted ? [{ code, done }, ...others] : others));
  }

  const isDone = (key) => [get(key), ...get(key).earlier ?? []].some((version) => version.done);

  function exported() {
    const keys = (attempt(() => Object.keys(localStorage)) ?? []).filter((key) => key.startsWith(prefix));
    const work = [...keys.map((key) => key.slice(prefix.length)), ...unsaved.keys()].sort()
      .map((key) => [key, get(key)]).filter(([, record]) => isSound(record));
    return JSON.stringify({ format: FORMAT, version: VERSION, work: Object.fromEntries(work) }, null, 1);
  }

  function read(text) {
    const file = attempt(() => JSON.parse(text));
    if (file?.format !== FORMAT) throw new Error("This is not a file of answers from this book, or it is damaged.");
    if (file.version > VERSION) throw new Error("This file comes from a later edition of the book.");
    const work = file.work?.constructor === Object ? Object.entries(file.work) : null;
    if (file.version !== VERSION || !work?.every(([key, record]) => KEY.test(key) && isSound(record))) {
      throw new Error("This file of answers is damaged.");
    }
    return work;
  }

  // A passed answer beats a draft. Between equals, this browser's stays in the editor.
  function merged(mine, theirs) {
    const all = versions(mine, theirs);
    if (!all.length) return { done: mine.done || theirs.done };
    const rivals = all.filter(({ code }) => code === mine.code || code === theirs.code);
    return showing((rivals.find(({ done }) => done) ?? rivals[0])?.code, all);
  }

  // All or nothing. It returns the number of items, and those whose two codes differed.
  function load(text) {
    const work = read(text).map(([key, theirs]) => ({ key, mine: get(key), theirs }));
    const before = work.map(({ key }) => [key, attempt(() => localStorage.getItem(prefix + key))]);
    try {
      for (const { key, mine, theirs } of work) update(key, merged(mine, theirs));
    } catch (error) {
      before.forEach(([key]) => (unsaved.delete(key), attempt(() => localStorage.removeItem(prefix + key))));
      before.forEach(([key, value]) => value && attempt(() => localStorage.setItem(prefix + key, value)));
      throw error;
    }
    const clashes = work.filter(({ mine, theirs }) => isVersion(mine) && isVersion(theirs) && mine.code !== theirs.code);
    return { count: work.length, clashes: clashes.map(({ key, mine }) => ({ key, replaced: get(key).code !== mine.code })) };
  }

  // Calls `listener` when this record changes, in any tab, or may have while the page slept.
  function watch(key, listener) {
    addEventListener(`lc-answer ${key}`, listener);
    addEventListener("storage", (event) => event.key === prefix + key && listener());
    addEventListener("pageshow", (event) => event.persisted && listener());
  }

  return { get, update, write, mark, isDone, watch, exported, load };
})();
