// Draws what the stand-in for matplotlib recorded. Chart.js lays out the axes and the legend,
// and D3 traces contours. All text goes on a canvas, so a label can never be markup.
const { Chart, contours, drawPoint } = await import(new URL("runtime/charts.js", import.meta.url).href);

const SHAPES = { "^": ["triangle"], v: ["triangle", 180], s: ["rect"], D: ["rectRot"], x: ["crossRot"], "+": ["cross"], "*": ["star"], "|": ["line", 90], _: ["line"] };
const FAMILY = "Inter, system-ui, sans-serif";
const nth = (list, i) => list[i % list.length];
const short = (number) => `${Number(number.toPrecision(4))}`.replace(/^-/, "−");

// Each takes the canvas, a mark, its coordinates in pixels, and the pixels in a point of type.
const PAINTERS = {
  path(pen, mark, x, y) {
    const shapes = new Path2D();
    x.forEach((_, i) => isNaN(x[i] + y[i]) || shapes[isNaN(x[i - 1] + y[i - 1]) ? "moveTo" : "lineTo"](x[i], y[i]) ||
      (mark.fill && isNaN(x[i + 1] + y[i + 1]) && shapes.closePath()));
    if (mark.fill) (pen.fillStyle = mark.fill), pen.fill(shapes);
    if (mark.width) (pen.strokeStyle = mark.stroke), pen.stroke(shapes);
  },
  points(pen, mark, x, y, point) {
    const [pointStyle, rotation] = SHAPES[mark.shape] ?? [], scale = point * (pointStyle ? 0.64 : 0.5);
    x.forEach((_, i) => {
      if (i < Math.max(mark.fill.length, mark.stroke.length)) [pen.fillStyle, pen.strokeStyle] = [nth(mark.fill, i), nth(mark.stroke, i)];
      drawPoint(pen, { pointStyle, rotation, radius: nth(mark.size, i) * scale, borderWidth: mark.width }, x[i], y[i]);
    });
  },
  text(pen, { words, fill, ha, va, fontsize }, [x], [y], point) {
    const textBaseline = { center: "middle", baseline: "alphabetic" }[va] ?? va;
    Object.assign(pen, { fillStyle: fill, font: `${fontsize * point}px ${FAMILY}`, textAlign: ha, textBaseline }).fillText(words, x, y);
  },
  image(pen, { pixels, columns, smooth }, [left, right], [bottom, top]) {
    const bytes = atob(pixels), picture = new ImageData(columns, bytes.length / 4 / columns);
    for (let i = 0; i < bytes.length; i++) picture.data[i] = bytes.charCodeAt(i);
    const sheet = new OffscreenCanvas(picture.width, picture.height);
    sheet.getContext("2d").putImageData(picture, 0, 0);
    pen.imageSmoothingEnabled = smooth;
    pen.transform(right - left, 0, 0, top - bottom, left, bottom);
    pen.drawImage(sheet, 0, 0, 1, 1);
  },
  contour(pen, { z, levels, colours, filled }, x, y) {
    // D3 puts each height in the middle of a square, and closes its curves round the outside.
    const along = (grid, place, i = Math.max(0, Math.min(grid.length - 2, Math.floor(place - 0.5)))) => grid[i] + (place - 0.5 - i) * (grid[i + 1] - grid[i]);
    const [heights, tracer] = [z.map((height) => height ?? NaN), contours().size([x.length, y.length])];
    const above = levels.map((level) => {
      const curves = new Path2D();
      for (const ring of tracer.contour(heights, level).coordinates.flat()) ring.forEach(([u, v], i) => curves[i ? "lineTo" : "moveTo"](along(x, u), along(y, v)));
      return curves;
    });
    pen.beginPath();
    pen.rect(x[0], y[0], x.at(-1) - x[0], y.at(-1) - y[0]);
    pen.clip();
    above.forEach((curves, i) => {
      pen.fillStyle = pen.strokeStyle = nth(colours, i);
      if (!filled) pen.stroke(curves);
      else if (above[i + 1]) curves.addPath(above[i + 1]), pen.fill(curves, "evenodd");
    });
  },
};

// What each canvas shows.
const shown = new WeakMap();

Chart.register({
  id: "marks",
  beforeDraw: ({ ctx, width, height }) => Object.assign(ctx, { fillStyle: "#fff" }).fillRect(0, 0, width, height),
  beforeDatasetsDraw({ ctx: pen, chartArea: area, scales, canvas }) {
    const { scene, point } = shown.get(canvas);
    for (const mark of scene.marks) {
      // A canvas draws nothing of a line that runs off for millions of pixels.
      const [x, y] = ["x", "y"].map((axis) => mark[axis].map((value) => value === null || (value <= 0 && scene[`${axis}scale`] === "log") ? NaN : Math.max(-1e6, Math.min(1e6, scales[axis].getPixelForValue(value)))));
      pen.save();
      pen.beginPath();
      pen.rect(area.left, area.top, area.width, area.height);
      if (mark.kind !== "text") pen.clip();
      Object.assign(pen, { globalAlpha: mark.alpha, lineWidth: mark.width * point, lineJoin: "round", lineCap: mark.dash?.length ? "butt" : "round" });
      pen.setLineDash((mark.dash ?? []).map((length) => length * mark.width * point));
      PAINTERS[mark.kind](pen, mark, x, y, point);
      pen.restore();
    }
  },
});

function axisOf(scene, axis, font, point) {
  const [from, to] = scene[`${axis}lim`], [places, words] = scene[`${axis}ticks`] ?? [], log = scene[`${axis}scale`] === "log";
  const decades = (ticks) => ticks.filter(({ value }) => Math.abs(Math.log10(value) % 1) < 1e-9);
  return {
    type: log ? "logarithmic" : "linear",
    display: scene.frame,
    min: Math.min(from, to),
    max: Math.max(from, to),
    reverse: from > to,
    title: { display: Boolean(scene[`${axis}label`]), text: scene[`${axis}label`], font, color: "#333", padding: 2 * point },
    border: { color: "#767676" },
    grid: { drawOnChartArea: scene.grid, tickLength: 3 * point, tickColor: "#767676" },
    ticks: { font, color: "#555", maxTicksLimit: places ? 99 : 7, includeBounds: false, autoSkip: log, callback: (value) => words?.[places.indexOf(value)] ?? short(value).replace(/^(\d+?)(0{5,})$/, (_, digits, zeros) => `${digits}e${zeros.length}`) },
    afterBuildTicks: (scale) => (scale.ticks = places?.filter((value) => (value - from) * (value - to) <= 0).map((value) => ({ value })) ?? (log && decades(scale.ticks).length > 1 ? decades(scale.ticks) : scale.ticks)),
  };
}

function layOut(canvas, scene, point, devicePixelRatio) {
  const font = { family: FAMILY, size: 9.3 * point }, spare = (scene.frame ? 8 : 3) * point;
  const keys = scene.marks.filter(({ label }) => label && label[0] !== "_").map(({ label, kind, shape, fill, stroke, dash }) => ({
    text: label,
    fontColor: "#222",
    fillStyle: [fill].flat()[0],
    strokeStyle: [stroke].flat()[0],
    lineDash: dash,
    lineWidth: fill ? 0.5 : 2,
    pointStyle: kind === "points" ? SHAPES[shape]?.[0] ?? "circle" : fill ? "rect" : "line",
  }));
  const options = {
    responsive: false,
    maintainAspectRatio: false,
    animation: false,
    events: [],
    devicePixelRatio,
    layout: { padding: { top: 4 * point, bottom: 2 * point, left: 3 * point, right: spare }, autoPadding: false },
    scales: { x: axisOf(scene, "x", font, point), y: axisOf(scene, "y", font, point) },
    plugins: {
      title: { display: Boolean(scene.title), text: scene.title, fullSize: false, align: scene.frame ? "start" : "center", color: "#222", font: { ...font, weight: 400 }, padding: { bottom: 5 * point } },
      legend: { display: Boolean(scene.legend), align: "end", labels: { font, usePointStyle: true, boxHeight: 7 * point, padding: 6 * point, generateLabels: () => keys } },
    },
  };
  const chart = new Chart(canvas, { type: "scatter", options });
  if (scene.aspect === "auto") return;
  // A unit is to be as long on one axis as on the other, so the spare room becomes padding.
  const [{ width, height }, { padding }] = [chart.chartArea, options.layout];
  const shape = Math.abs((scene.ylim[1] - scene.ylim[0]) / (scene.xlim[1] - scene.xlim[0])) * (Number(scene.aspect) || 1);
  for (const side of ["left", "right"]) padding[side] += Math.max(0, width - height / shape) / 2;
  padding.bottom += Math.max(0, height - width * shape);
  chart.update();
}

// Draws one panel to fill a box, and returns where its axes lie, as shares of the box.
// `density` is the canvas's pixels to each of the page's.
export function paint(box, scene, density = devicePixelRatio * (box.getBoundingClientRect().width / box.offsetWidth || 1), point = box.offsetWidth / scene.inches[0] / 72) {
  const [width, height] = [box.offsetWidth || 1, box.offsetHeight || 1], { marks, alt: _, title, ...axes } = scene;
  const canvas = box.querySelector("canvas") ?? box.appendChild(document.createElement("canvas"));
  // Laying out takes longer than drawing, so it waits until the axes or the legend change.
  const state = JSON.stringify([width, height, density, axes, Boolean(title), marks.filter(({ label }) => label).map(({ label }) => label)]);
  const chart = Chart.getChart(canvas), same = state === shown.get(canvas)?.state;
  shown.set(canvas, { scene, point, state });
  if (same) {
    chart.titleBlock.options.text = title;
    chart.draw();
  } else {
    chart?.destroy();
    layOut(Object.assign(canvas, { width, height }), scene, point, density);
  }
  const area = Chart.getChart(canvas).chartArea;
  return [area.left / width, area.top / height, area.width / width, area.height / height];
}

// What a screen reader says of a panel.
function describe({ title, xlabel, ylabel, marks }) {
  const span = (values) => {
    const known = values.filter((value) => value !== null).sort((a, b) => a - b);
    return known.length ? `from ${short(known[0])} to ${short(known.at(-1))}` : "nowhere";
  };
  const sentences = marks.slice(0, 8).map(({ kind, label, fill, words, x, y }) => {
    const what = { path: fill ? "Bars or an area" : "A line", points: `${x.length} points`, image: "An image", contour: "Contours" }[kind];
    const ends = kind === "path" && !fill && y[0] !== null && y.at(-1) != null ? `, starting at ${short(y[0])} and ending at ${short(y.at(-1))}` : "";
    return what ? `${what}${label && ` (${label})`}, with ${xlabel || "x"} ${span(x)} and ${ylabel || "y"} ${span(y)}${ends}.` : `The words “${words}”.`;
  });
  return [title && `${title}.`, ...sentences].join(" ").trim() || "Empty axes.";
}

// Adds a figure of a reader's own to an element of the page, with a button that saves it.
export function plot(place, { title, columns, panels }) {
  const { element } = globalThis.keeping, [wide, tall] = panels[0].inches.map((inches) => 96 * inches);
  const [figure, grid, save] = [element("div", "lc-plot"), element("div", "lc-grid"), element("button", "lc-small", "Save this plot")];
  figure.append(title && element("p", "", title), grid, save);
  place.append(figure);
  // On a phone, panels that would be too narrow to read go one under another.
  const room = place.offsetWidth || 640, across = Math.min(columns, Math.max(1, Math.floor(room / Math.min(wide, panels[0].frame ? 200 : 70))));
  grid.style.gridTemplateColumns = `repeat(${across}, ${Math.floor(Math.min(wide, room / across))}px)`;
  for (const panel of panels) {
    const box = Object.assign(grid.appendChild(element("div", "")), { role: "img", ariaLabel: panel.alt ?? describe(panel) });
    Object.assign(box.style, { aspectRatio: `${wide} / ${tall}`, gridArea: `${Math.ceil(panel.place / across)} / ${(panel.place - 1) % across + 1}` });
    paint(box, panel, 3, 1.33);
  }
  save.addEventListener("click", () => globalThis.savePicture([...grid.querySelectorAll("canvas")], title || panels[0].title || "plot", across));
  return () => grid.querySelectorAll("canvas").forEach((canvas) => Chart.getChart(canvas).destroy());
}
