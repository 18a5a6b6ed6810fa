// A line plot of one figure over a run of batches.

import { svg } from "./dom.js";

const WIDTH = 560;
const HEIGHT = 200;
const MARGIN = { left: 64, right: 24, top: 16, bottom: 28 };
const MOST_LABELS = 8;
const TONES = 5;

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

/** The runs of one series' points that have a value. A point without one breaks its line. */
function runsOf(points, series) {
  const runs = [[]];
  points.forEach((point, index) => {
    if (point.series === series && point.value == null) {
      runs.push([]);
    } else if (point.series === series) {
      runs.at(-1).push({ ...point, index });
    }
  });
  return runs.filter((run) => run.length > 0);
}

/** The class that gives a series its colour. */
export function tone(series) {
  return `series-${series % TONES}`;
}

/** Each point is { value, series, label, href }, the oldest first. One without a value is a cross, with a reason. */
export function plot(title, points, format) {
  const ticks = ticksFor(points.map((point) => point.value).filter((value) => value != null));
  const [left, right, top, bottom] = [MARGIN.left, WIDTH - MARGIN.right, MARGIN.top, HEIGHT - MARGIN.bottom];
  const x = (index) => left + ((index + 0.5) / points.length) * (right - left);
  const y = (value) => bottom - ((value - ticks[0]) / (ticks.at(-1) - ticks[0])) * (bottom - top);

  const grid = ticks.map((tick) => [
    svg("line", { x1: left, x2: right, y1: y(tick), y2: y(tick) }),
    svg("text", { x: left - 8, y: y(tick) + 4, "text-anchor": "end" }, format(tick)),
  ]);
  const lines = [...new Set(points.map((point) => point.series))].map((series) =>
    runsOf(points, series).map((run) =>
      svg("polyline", { class: tone(series), points: run.map(({ index, value }) => `${x(index)},${y(value)}`).join(" ") }),
    ),
  );
  const dot = (value, series, index) => svg("circle", { class: tone(series), cx: x(index), cy: y(value), r: 5 });
  const cross = (index) => svg("text", { class: "missing", x: x(index), y: top, "text-anchor": "middle" }, "×");
  const labelEvery = Math.ceil(points.length / MOST_LABELS);
  const marks = points.map(({ value, series, label, href, reason }, index) => [
    value == null
      ? svg("a", { href }, svg("title", `${label}: ${reason}`), cross(index))
      : svg("a", { href }, svg("title", `${label}: ${format(value)}`), dot(value, series, index)),
    index % labelEvery === 0 && svg("text", { x: x(index), y: HEIGHT - 8, "text-anchor": "middle" }, label),
  ]);
  const frame = { class: "plot", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "group", "aria-label": title };
  return svg("svg", frame, grid, lines, marks);
}
