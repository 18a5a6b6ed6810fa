// Numbers, times and the records that several pages show.

import { pageUrl } from "./api.js";
import { catalog } from "./catalog.js";
import { h, meter } from "./dom.js";

const LONGEST_NAME = 90;

export function number(value) {
  return value == null ? "" : value.toLocaleString("en-US");
}

export function count(value, noun) {
  return `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
}

export function nanos(value) {
  if (value == null) {
    return "";
  }
  return value >= 1e9 ? `${(value / 1e9).toFixed(1)} s` : `${(value / 1e6).toFixed(value >= 1e7 ? 0 : 1)} ms`;
}

export function time(instant) {
  const shown = new Date(instant).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return h("time.nowrap", { datetime: instant }, shown);
}

/** A change in something of which less is better. */
export function delta(value, text = number(Math.abs(value))) {
  return value === 0 ? h("span.muted", "0") : h(value < 0 ? "span.good" : "span.bad", value < 0 ? "−" : "+", text);
}

/** A module's or function's name. Some run to kilobytes, so the rest and the symbol are left to the tooltip. */
export function name(text, symbol = text) {
  const title = symbol === text ? text : `${text}\n${symbol}`;
  return h("span.name", { title }, text.length > LONGEST_NAME ? `${text.slice(0, LONGEST_NAME)}…` : text);
}

/** The name of an item's function, as its language writes it. */
export function functionName(item) {
  return name(item.demangled, item.function);
}

/** The change from one amount to another, in per cent if there is a base for it. */
export function change(base, head, show = number) {
  return delta(head - base, base === 0 ? show(head) : `${Math.abs((100 * (head - base)) / base).toFixed(2)}%`);
}

export function rules(counts, most = Infinity) {
  const sorted = Object.entries(counts ?? {}).sort(([, one], [, other]) => other - one);
  const shown = sorted.slice(0, most).map(([rule, times]) => `${rule} ×${number(times)}`);
  return shown.join(", ") + (sorted.length > most ? `, and ${sorted.length - most} more` : "");
}

export function batchTitle(batch) {
  return batch.label ? `#${batch.id} ${batch.label}` : `#${batch.id}`;
}

export function batchLink(id, label) {
  return h("a", { href: pageUrl("batch", { id }) }, batchTitle({ id, label }));
}

export function moduleLink(id, text) {
  return h("a", { href: pageUrl("module", { id }) }, name(text));
}

/** The compiler, the level or the length of the pass list, and what else is not as usual. */
export function options(given) {
  const { opt, passes, toolchain } = given;
  const list = passes == null ? `-O${opt}` : `${passes.split(",").length}-pass list`;
  const refinements = catalog.options
    .filter(({ name: key, refinement, fallback }) => refinement && key !== "passes" && `${given[key] ?? ""}` !== fallback)
    .map(({ name: key, type }) => (type === "toggle" ? `${given[key] ? "" : "no-"}${key}` : given[key]));
  return h("span", { title: passes }, [toolchain, list, ...refinements].filter(Boolean).join(" · "));
}

export function progress({ total, succeeded, failed }) {
  const label = `${number(succeeded)} of ${number(total)} compiled, ${number(failed)} failed`;
  return meter(label, ["good", succeeded / total], ["bad", failed / total]);
}

/** The catalog's figures, each with the function that shows its values. */
export function figures() {
  return catalog.figures.map((figure) => ({ ...figure, show: figure.nanos ? nanos : number }));
}

/** Columns for the figures that any of the items has. */
export function figureColumns(items) {
  return figures()
    .filter(({ key }) => items.some((item) => item.figures?.[key] != null))
    .map(({ key, heading, show }) => ({ title: heading, kind: "number", cell: (item) => show(item.figures?.[key]) }));
}
