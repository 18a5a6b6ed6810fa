// A line plot of one figure over a run of batches.

import { svg } from "./dom.js";

const WIDTH = 560;
const HEIGHT = 200;
const MARGIN = { left: 64, right: 24, top: 16, bottom: 28 };
const MOST_LABELS = 8;

/** Round values that span the data, a step of 1, 2 or 5 times a power of ten apart. */
function ticksFor(values) {
  const low = Math.min(...values);
  const high = Math.max(...values);
  const rough = Math.max(1, (high - low || high / 5) / 4);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.max(0, Math.ceil(low / step) - 1);
  const last = Math.floor(high / step) + 1;
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
}

/** Each point is { value, label, href }, the oldest first. */
export function plot(title, points, format) {
  const ticks = ticksFor(points.map((point) => point.value));
  const [left, right, top, bottom] = [MARGIN.left, WIDTH - MARGIN.right, MARGIN.top, HEIGHT - MARGIN.bottom];
  const x = (index) => left + ((index + 0.5) / points.length) * (right - left);
  const y = (value) => bottom - ((value - ticks[0]) / (ticks.at(-1) - ticks[0])) * (bottom - top);

  const grid = ticks.map((tick) => [
    svg("line", { x1: left, x2: right, y1: y(tick), y2: y(tick) }),
    svg("text", { x: left - 8, y: y(tick) + 4, "text-anchor": "end" }, format(tick)),
  ]);
  const line = svg("polyline", { points: points.map((point, index) => `${x(index)},${y(point.value)}`).join(" ") });
  const labelEvery = Math.ceil(points.length / MOST_LABELS);
  const marks = points.map(({ value, label, href }, index) => [
    svg("a", { href }, svg("title", `${label}: ${format(value)}`), svg("circle", { cx: x(index), cy: y(value), r: 5 })),
    index % labelEvery === 0 && svg("text", { x: x(index), y: HEIGHT - 8, "text-anchor": "middle" }, label),
  ]);
  const frame = { class: "plot", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "group", "aria-label": title };
  return svg("svg", frame, grid, line, marks);
}
