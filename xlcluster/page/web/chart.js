// The chart that xlcluster/page/outcome.py gives, in the workbook's colours and markers.

const CHART = { width: 440, height: 300, left: 72, right: 22, top: 10, bottom: 46 };
const TICKS_WANTED = 5;
const MANY_POINTS = 200;
const WIDEST_BAR = 90;
// Each fits a circle of radius 1 or so: a circle, a square, a triangle, a diamond, a star, a plus and a dash.
const MARKERS = [
  "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0",
  "M-.9-.9h1.8v1.8h-1.8z",
  "M0-1.2L1.15 .9h-2.3z",
  "M0-1.25L1.25 0 0 1.25-1.25 0z",
  "M0-1.2v2.4M-1-.8l2 1.6M1-.8l-2 1.6",
  "M0-1.2v2.4M-1.2 0h2.4",
  "M-1.2-.25h2.4v.5h-2.4z",
  "M0-1.25L1.25 0 0 1.25-1.25 0z",
];
const CROSS = "M-1-1l2 2M1-1l-2 2";

const colourOf = (cluster) => CATALOGUE.colours[(cluster - 1) % CATALOGUE.colours.length];

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children.flat());
  return made;
}

function marker(cluster, x, y, size) {
  const colour = colourOf(cluster).solid;
  const transform = `translate(${x} ${y}) scale(${size})`;
  const d = MARKERS[(cluster - 1) % MARKERS.length];
  return shape("path", { class: "marker", d, transform, fill: colour, stroke: colour });
}

// Round ticks that span the values, and the place of any value between the pixels `from` and `to`.
function axis(values, from, to) {
  const least = Math.min(...values);
  const greatest = Math.max(...values);
  const span = greatest - least || Math.abs(least) || 1;
  const power = 10 ** Math.floor(Math.log10(span / TICKS_WANTED));
  const step = power * [1, 2, 5, 10].find((times) => times * power * (TICKS_WANTED + 1) >= span);
  const first = Math.floor((least - span / 50) / step);
  const count = Math.max(Math.ceil((greatest + span / 50) / step) - first, 1);
  const ticks = Array.from({ length: count + 1 }, (_, at) => (first + at) * step);
  const notation = step < 1e-4 || step >= 1e9 ? "scientific" : step >= 1e4 ? "compact" : "standard";
  const style = { maximumSignificantDigits: 12, notation };
  return {
    ticks,
    place: (value) => from + ((value / step - first) / count) * (to - from),
    words: (value) => (value ? value.toLocaleString(document.documentElement.lang, style) : "0"),
  };
}

function drawChart(chart) {
  const picture = shape(
    "svg",
    { viewBox: `0 0 ${CHART.width} ${CHART.height}`, role: "img", "aria-label": chart.title },
    chart.bars ? bars(chart.bars) : scatter(chart),
  );
  return element("figure", {}, picture, element("figcaption", {}, chart.title));
}

function bars(sizes) {
  const room = Math.min(CHART.width / sizes.length, WIDEST_BAR);
  const left = (CHART.width - room * sizes.length) / 2;
  const bottom = CHART.height - 24;
  return sizes.flatMap((size, at) => {
    const height = ((bottom - 24) * size) / Math.max(...sizes);
    const middle = left + room * (at + 0.5);
    const fill = colourOf(at + 1).solid;
    return [
      shape("rect", { x: middle - 0.4 * room, y: bottom - height, width: 0.8 * room, height, fill }),
      shape("text", { class: "title", x: middle, y: bottom - height - 6 }, size),
      shape("text", { x: middle, y: bottom + 17 }, at + 1),
    ];
  });
}

function scatter({ axes, points, centres }) {
  const { width, height, left, top } = CHART;
  const right = width - CHART.right;
  const bottom = height - CHART.bottom;
  const all = [...points, ...centres];
  const x = axis(
    all.map((point) => point[0]),
    left,
    right,
  );
  const y = axis(
    all.map((point) => point[1]),
    bottom,
    top,
  );
  const size = points.length > MANY_POINTS ? 2.2 : 3.6;
  const uprightAt = `translate(13 ${(top + bottom) / 2}) rotate(-90)`;
  return [
    x.ticks.flatMap((tick) => [
      shape("path", { class: "grid", d: `M${x.place(tick)} ${top}V${bottom}` }),
      shape("text", { x: x.place(tick), y: bottom + 17 }, x.words(tick)),
    ]),
    y.ticks.flatMap((tick) => [
      shape("path", { class: "grid", d: `M${left} ${y.place(tick)}H${right}` }),
      shape("text", { class: "end", x: left - 6, y: y.place(tick) + 4 }, y.words(tick)),
    ]),
    shape("text", { class: "title", x: (left + right) / 2, y: height - 6 }, axes[0]),
    shape("text", { class: "title", transform: uprightAt }, axes[1]),
    points.map(([across, up, cluster]) => marker(cluster, x.place(across), y.place(up), size)),
    centres.map(([across, up]) =>
      shape("path", { class: "centre", d: CROSS, transform: `translate(${x.place(across)} ${y.place(up)}) scale(6)` }),
    ),
  ].flat();
}
