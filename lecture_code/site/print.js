// Run in the welcome page by _pdf.py: replaces it with the whole book, as one document.
"use strict";

// One id for a page, or for a place in it, that is unique in the joined book.
function anchor(address) {
  const url = new URL(address);
  const page = url.pathname.split("/").pop().replace(".html", "");
  return `${page}--${decodeURIComponent(url.hash.slice(1))}`.replace(/[^\w-]/g, "-");
}

function article(address, source) {
  const body = new DOMParser().parseFromString(source, "text/html").querySelector("article.bd-article");
  body.querySelectorAll("script, .headerlink, .lc-backstage, .lc-onward, .lc-begin, .lc-tools, .lc-progress-tools, #lc-quiz").forEach((node) => node.remove());
  // Paper shows none of these, and they are slow to carry.
  body.querySelectorAll(".lc-formula > .lc-unseen, .lc-stage:has(> .lc-paper) > :not(.lc-paper)").forEach((node) => node.remove());
  body.querySelectorAll("div.cell").forEach((cell) => cell.children.length || cell.remove());
  body.querySelectorAll("details").forEach((node) => node.setAttribute("open", ""));
  body.querySelectorAll(".admonition.margin").forEach((node) => (node.className = "lc-aside"));
  for (const image of body.querySelectorAll("img")) image.src = new URL(image.getAttribute("src"), address).href;
  for (const node of body.querySelectorAll("[id]")) node.id = anchor(`${address}#${node.id}`);
  for (const link of body.querySelectorAll("a[href]")) {
    const target = new URL(link.getAttribute("href"), address);
    if (target.protocol === "file:") link.setAttribute("href", `#${anchor(target)}`);
  }
  body.id = anchor(address);
  return body;
}

globalThis.joinPages = async (sources) => {
  const { element } = globalThis.keeping;
  const title = document.querySelector("article h1").firstChild.textContent;
  const contents = element("div", { className: "lc-contents" }, element("h1", {}, title), element("h2", {}, "Contents"));
  const articles = [];
  for (const entry of document.querySelectorAll(".bd-docs-nav :is(.caption-text, a.reference)")) {
    const text = entry.textContent.trim();
    if (!(entry instanceof HTMLAnchorElement)) {
      contents.append(element("p", {}, text));
      continue;
    }
    const address = entry.href.split("#")[0];
    articles.push(article(address, sources[address]));
    contents.append(element("a", { href: `#${anchor(address)}` }, text, element("span", {}, "000")));
  }
  document.title = title;
  document.body.replaceChildren(element("div", { className: "bd-content lc-print" }, contents, ...articles));
  await Promise.all([...document.fonts].map((font) => font.load()));
  await Promise.all([document.fonts.ready, ...[...document.images].map((image) => image.decode())]);
  globalThis.fitDisplays(0); // Paper cannot scroll.
};

globalThis.leaveContents = (numbers) => {
  document.querySelectorAll("article").forEach((node) => node.remove());
  for (const link of document.querySelectorAll(".lc-contents a")) {
    link.lastChild.textContent = numbers[link.getAttribute("href").slice(1)];
  }
};
