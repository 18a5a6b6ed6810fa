// One module's or function's figures over time.

import { get, pageUrl } from "../api.js";
import { badge, card, field, h, heading, queryForm } from "../dom.js";
import * as format from "../format.js";
import { plot } from "../plot.js";
import { pagedTable } from "../table.js";

function plots(items, functionName) {
  const compared = format.figures().filter((figure) => figure.compared);
  return compared.map(({ key, title, show }) => {
    const points = items
      .filter((item) => item.figures?.[key] != null)
      .map((item) => ({
        value: item.figures[key],
        label: `#${item.batch}`,
        href: pageUrl("module", { id: item.moduleId, function: functionName }),
      }));
    return points.length > 0 && card(title, plot(title, points.reverse(), show));
  });
}

export default async function history({ module, function: functionName }) {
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

  const fetchAfter = (after) => get("/history", { module, function: functionName, after, limit: 100 });
  const first = await fetchAfter();
  const open = (item) => h("a", { href: pageUrl("module", { id: item.moduleId, function: functionName }) }, "Open");
  const columns = [
    { title: "Batch", cell: (item) => format.batchLink(item.batch, item.label) },
    { title: "Submitted", cell: (item) => format.time(item.createdAt) },
    { title: "State", cell: (item) => badge(item.state) },
    ...format.figureColumns(first.items),
    { title: "Fingerprint", cell: (item) => h("code.muted", item.fingerprint?.slice(0, 8)) },
    { title: "", cell: open },
  ];
  return [
    heading("History", format.name(functionName ? `${functionName} in ${module}` : module), form),
    h("div.pair", plots(first.items, functionName)),
    card("Newest first", pagedTable(columns, first, fetchAfter, "No batch has it.")),
  ];
}
