// One module's or function's figures over time.

import { pageUrl, search } from "../api.js";
import { catalog } from "../catalog.js";
import { badge, card, field, h, heading, orProblem, queryForm } from "../dom.js";
import * as format from "../format.js";
import { plot, tone } from "../plot.js";
import { pagedTable } from "../table.js";

const DELETED = "inlined or deleted";

function linkTo(point) {
  return pageUrl("module", { id: point.moduleId, function: point.function });
}

function stem(module) {
  return module.replace(/\.(ll|bc)$/i, "");
}

/** Points form one line if they are of the same thing, compiled in the same way. */
function seriesKey({ module, function: name, options }) {
  const deciding = catalog.options.filter((option) => option.refinement).map((option) => options[option.name]);
  return JSON.stringify([stem(module), name, options.opt, options.toolchain, deciding]);
}

function plots(items) {
  // A failed module's point has the name as it was typed.
  const named = items.map((item) => (item.figures ? item : { ...item, function: items.find((each) => each.figures)?.function }));
  const keys = [...new Set(named.map(seriesKey))];
  const several = (part) => new Set(named.map(part)).size > 1;
  const legend = keys.map((key, series) => {
    const first = named.find((item) => seriesKey(item) === key);
    const what = [several((item) => stem(item.module)) && first.module, several((item) => item.function) && first.demangled];
    return h("span", h(`span.swatch.${tone(series)}`), format.options(first.options), what.map((text) => text && ` · ${text}`));
  });
  const compared = format.figures().filter(({ key, compared: plotted }) => plotted && items.some((item) => item.figures?.[key] != null));
  const cards = compared.map(({ key, title, show }) => {
    const points = named.map((item, index) => ({
      value: item.figures?.[key],
      series: keys.indexOf(seriesKey(item)),
      label: `#${item.batch}`,
      href: linkTo(items[index]),
      reason: item.deleted ? DELETED : item.state.replace("succeeded", "not measured"),
    }));
    return card(title, plot(title, points.reverse(), show));
  });
  return [cards.length > 0 && h("div.row.legend", legend), h("div.pair", cards)];
}

async function results(module, functionName, signal) {
  const ask = (match, after) => search("/history", { module, function: functionName, match, after, limit: 100 }, signal);
  const exact = await ask("exact");
  const match = exact.items.length > 0 ? "exact" : "part";
  const first = match === "exact" ? exact : await ask(match);
  const columns = [
    { title: "Batch", cell: (item) => format.batchLink(item.batch, item.label) },
    { title: "Submitted", cell: (item) => format.time(item.createdAt) },
    { title: "Options", cell: (item) => format.options(item.options) },
    { title: "Module", cell: (item) => format.name(item.module) },
    functionName && { title: "Function", cell: format.functionName },
    { title: "State", cell: (item) => (item.deleted ? badge(DELETED, "gone") : badge(item.state)) },
    ...format.figureColumns(first.items),
    { title: "Fingerprint", kind: "nowrap", cell: (item) => h("code.muted", item.fingerprint?.slice(0, 8)) },
    { title: "", cell: (item) => h("a", { href: linkTo(item) }, "Open") },
  ].filter(Boolean);
  const list = pagedTable(columns, first, (after) => ask(match, after), "No batch has it.");
  return [...plots(first.items), card("Newest first", list)];
}

export default async function history({ module, function: functionName }, signal) {
  const form = queryForm(
    "history",
    {},
    "Show",
    field("Module", "module", module, { placeholder: "lua/lvm.ll", size: 28, required: true }),
    field("Function (optional)", "function", functionName, { size: 28 }),
  );
  if (!module) {
    return [heading("History", null, form), h("p.card.empty", "Name a module to see its figures in every batch.")];
  }
  return [heading("History", format.name(module), form), await orProblem(() => results(module, functionName, signal))];
}
