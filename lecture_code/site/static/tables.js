// Draws what `nb.table` sends. Each cell is set as text, so none can be markup.
const MOST = 1000;

export function table(place, { header, rows }) {
  const { element } = globalThis.keeping, grid = element("table", "lc-table");
  const holder = Object.assign(element("div", "lc-wide"), { tabIndex: 0 }), body = grid.createTBody();
  grid.createTHead().insertRow().append(...header.map((text) => Object.assign(element("th", "", text), { scope: "col" })));
  for (const row of rows.slice(0, MOST)) body.insertRow().append(...row.map((text) => element("td", "", text)));
  holder.append(grid, rows.length > MOST ? `Only the first ${MOST} rows are shown.` : "");
  place.append(holder);
}
