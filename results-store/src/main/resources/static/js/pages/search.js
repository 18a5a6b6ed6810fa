// Finds functions in all batches by what was done to them.

import { get } from "../api.js";
import { card, choice, field, h, heading, queryForm } from "../dom.js";
import * as format from "../format.js";
import { pagedTable } from "../table.js";

export default async function search(filters) {
  const form = queryForm(
    "search",
    {},
    "Search",
    field("Changed by pass", "pass", filters.pass, { size: 16 }),
    field("Rule fired", "rule", filters.rule, { size: 16 }),
    field("Function", "function", filters.function, { size: 16 }),
    field("Module", "module", filters.module, { placeholder: "lua/*", size: 12 }),
    field("Label", "label", filters.label, { size: 10 }),
    field("Batch", "batch", filters.batch, { size: 3, inputmode: "numeric" }),
    choice("Target", "target", filters.target, [["", "any"], ["x86_64", "x86_64"], ["amdgpu", "amdgpu"]]),
    choice("Spills", "spills", filters.spills, [["", "any"], ["true", "some"]]),
    choice("Since", "since", filters.since, [["", "ever"], ["1d", "a day"], ["7d", "a week"], ["30d", "30 days"]]),
  );
  const fetchAfter = (after) => get("/functions", { ...filters, after });
  const first = await fetchAfter();
  const columns = [
    { title: "Function", cell: (item) => format.moduleLink(item.moduleId, item.function, item.function) },
    { title: "Module", kind: "module", cell: (item) => format.name(item.module) },
    { title: "Batch", kind: "nowrap", cell: (item) => format.batchLink(item.batch, item.label) },
    ...format.figureColumns(first.items),
    filters.rule && { title: "Times fired", kind: "number", cell: (item) => format.number(item.rules[filters.rule]) },
  ].filter(Boolean);
  return [
    heading("Search", "Functions in every batch, by what was done to them"),
    h("section.card.padded", form),
    card("Newest first", pagedTable(columns, first, fetchAfter, "No function matches.")),
  ];
}
