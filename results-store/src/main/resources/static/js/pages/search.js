// Finds functions in all batches by what was done to them.

import { pageUrl, search as find } from "../api.js";
import { card, choice, field, h, heading, orProblem, queryForm } from "../dom.js";
import * as format from "../format.js";
import { pagedTable } from "../table.js";

function timesFired(item, part) {
  const rules = Object.entries(item.rules).filter(([rule]) => rule.toLowerCase().includes(part.toLowerCase()));
  return format.rules(Object.fromEntries(rules));
}

async function results(filters, signal) {
  const fetchAfter = (after) => find("/functions", { ...filters, match: "part", after }, signal);
  const first = await fetchAfter();
  const link = (item) => pageUrl("module", { id: item.moduleId, function: item.function });
  const columns = [
    { title: "Function", cell: (item) => h("a", { href: link(item) }, format.functionName(item)) },
    { title: "Module", kind: "module", cell: (item) => format.name(item.module) },
    { title: "Batch", kind: "nowrap", cell: (item) => format.batchLink(item.batch, item.label) },
    ...format.figureColumns(first.items),
    filters.rule && { title: "Times fired", cell: (item) => timesFired(item, filters.rule) },
  ].filter(Boolean);
  return card("Newest first", pagedTable(columns, first, fetchAfter, "No function matches."));
}

export default async function search(filters, signal) {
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
  return [
    heading("Search", "Functions in every batch, by what was done to them. A part of a name will do."),
    h("section.card.padded", form),
    await orProblem(() => results(filters, signal)),
  ];
}
