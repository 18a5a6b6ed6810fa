// What changed between two batches, and which pass did it.

import { get, pageUrl } from "../api.js";
import { diff } from "../code.js";
import { badge, card, choice, field, h, heading, notices, orProblem, queryForm, tile } from "../dom.js";
import * as format from "../format.js";
import { reducer } from "../reduce.js";
import { expander, listTable, longTable, pagedTable } from "../table.js";

function picker(batches, base, head) {
  const choices = batches.map((batch) => [batch.id, format.batchTitle(batch)]);
  return queryForm("compare", {}, "Compare", choice("Base", "base", base, choices), choice("Head", "head", head, choices));
}

function totalTiles({ totals, modules, functionsDiffering, globalsDiffering }) {
  const where = `in ${format.number(modules.differing)} of ${format.count(modules.compared, "module")}`;
  const summed = format.figures().filter(({ key }) => totals[key]);
  const tiles = summed.map(({ key, title, show }) => {
    const { base, head } = totals[key];
    return tile(title, format.change(base, head, show), `${show(base)} → ${show(head)}`);
  });
  const others = tile("Other changes", format.number(globalsDiffering), "variables, settings and the like");
  return h("div.tiles", tile("Functions that differ", format.number(functionsDiffering), where), others, tiles);
}

function passBadge(pass) {
  return badge(pass, pass === "input" || pass === "ambiguous" ? pass : "pass");
}

function blame({ firstDifferingPass, rule, via, viaDemangled, surfacedIn, candidates }) {
  let how = rule;
  if (candidates.length > 0) {
    how = candidates.join(" or ");
  } else if (via) {
    how = ["in the inlined ", format.name(viaDemangled, via)];
  } else if (surfacedIn) {
    how = `elsewhere in the module, seen in ${surfacedIn}`;
  }
  return [passBadge(firstDifferingPass), " ", h("span.muted", how)];
}

/** The sides are the batches' ids, and the page's signal. A change is a function's, or has a name. */
async function diffView({ base, head, signal }, change) {
  const answer = await get("/diff", { base, head, module: change.module, function: change.function ?? change.name });
  const otherwise = (text) => h("p.empty", text == null ? "It cannot be shown." : "No difference.");
  const pane = (title, text, ...links) => card(title, text ? diff(text, answer.names) : otherwise(text), links);
  const link = (id, side) => h("a", { href: pageUrl("module", { id, function: change.function }) }, `Open in ${side}`);
  const links = [link(answer.baseModule, "base"), "·", link(answer.headModule, "head")];
  const panes = h("div.pair", pane("IR", answer.ll, links), answer.asm != null && pane("Assembly", answer.asm));
  const replayed = answer.firstDifferingPass && h("p", "First differing pass: ", passBadge(answer.firstDifferingPass));
  const question = { test: "difference", base, function: change.function };
  const reducible = change.function != null && change.firstDifferingPass !== "input";
  return h("div.stack", notices(answer.notes), replayed, panes, reducible && reducer("Reduce", answer.headModule, question, signal));
}

function deltaColumns(totals) {
  return [
    { title: "Instructions", kind: "number", cell: (item) => format.delta(item.instructionsDelta) },
    totals.codeSize && { title: "Code bytes", kind: "number", cell: (item) => format.delta(item.codeSizeDelta) },
  ].filter(Boolean);
}

function groupTable(sides, { groups, totals }) {
  const { base, head } = sides;
  const only = ({ firstDifferingPass: pass, rule }) => pageUrl("compare", { base, head, pass, rule: rule ?? "none" });
  const columns = [
    { title: "First differing pass", cell: (group) => passBadge(group.firstDifferingPass) },
    { title: "Rule", cell: (group) => group.rule ?? h("span.muted", "no single rule") },
    { title: "Functions", kind: "number", cell: (group) => h("a", { href: only(group) }, format.number(group.count)) },
    ...deltaColumns(totals),
    { title: "Smallest example", cell: ({ example }) => format.functionName(example) },
    { title: "", kind: "number", cell: ({ example }, row) => expander("Diff", row, () => diffView(sides, example)) },
  ];
  return longTable(columns, groups, 5);
}

function changeColumns(sides, totals) {
  const presence = ({ base, head }) => (base && head ? null : [" ", badge(base ? "removed" : "added")]);
  return [
    { title: "Module", kind: "module", cell: (change) => format.name(change.module) },
    { title: "Function", cell: (change) => [format.functionName(change), presence(change)] },
    { title: "First differing pass", cell: blame },
    ...deltaColumns(totals),
    { title: "", kind: "number", cell: (change, row) => expander("Diff", row, () => diffView(sides, change)) },
  ];
}

function globalColumns(sides) {
  return [
    { title: "Module", kind: "module", cell: (change) => format.name(change.module) },
    { title: "Name", cell: (change) => [format.name(change.demangled, change.name), " ", badge(change.change)] },
    { title: "Kind", cell: ({ kind }) => (kind === "function" ? "function's properties" : kind) },
    { title: "Cause", cell: (change) => change.causes.join(" or ") },
    { title: "", kind: "number", cell: (change, row) => expander("Diff", row, () => diffView(sides, change)) },
  ];
}

function listCard(title, columns, items) {
  return items.length > 0 && card(`${title} (${format.number(items.length)})`, longTable(columns, items, 10));
}

const LONE_COLUMNS = [
  { title: "Module", cell: (lone) => format.moduleLink(lone.id, lone.module) },
  { title: "State", cell: (lone) => badge(lone.state) },
];

const COUNTER_COLUMNS = [
  { title: "Counter", cell: (counter) => format.name(counter.name) },
  { title: "Base", kind: "number", cell: (counter) => format.number(counter.base) },
  { title: "Head", kind: "number", cell: (counter) => format.number(counter.head) },
  { title: "Change", kind: "number", cell: ({ base, head }) => format.change(base, head) },
];

function costCard(costs) {
  const counted = costs[0]?.unit === "instructions";
  const show = counted ? format.number : format.nanos;
  const columns = [
    { title: "Folder", cell: (cost) => (cost.folder === "" ? "All modules" : format.name(cost.folder)) },
    { title: "Modules", kind: "number", cell: (cost) => format.number(cost.modules) },
    { title: "Base", kind: "number", cell: (cost) => show(cost.base) },
    { title: "Head", kind: "number", cell: (cost) => show(cost.head) },
    { title: "Change", kind: "number", cell: ({ base, head }) => format.change(base, head, show) },
    { title: "Spread", kind: "number", cell: ({ spread }) => spread != null && `±${(100 * spread).toFixed(2)}%` },
  ];
  const title = counted ? "Instructions that the toolchains executed" : "The toolchains' CPU time";
  return costs.length > 0 && card(title, longTable(columns, costs, 10));
}

function failureCard(title, failures) {
  const columns = [
    { title: "Module", kind: "module", cell: (failure) => format.moduleLink(failure.id, failure.module) },
    { title: "Kind", cell: (failure) => badge(failure.kind, "failed") },
    { title: "Message", cell: (failure) => failure.message },
  ];
  return listCard(title, columns, failures);
}

function filterForm({ base, head }, { pass, rule, module, function: name }) {
  const active = [pass && passBadge(pass), rule !== "none" && rule];
  const all = (pass || rule || module || name) && h("a", { href: pageUrl("compare", { base, head }) }, "Show all");
  const fields = [field("Module", "module", module, { size: 14 }), field("Name", "function", name, { size: 14 })];
  return [active, all, queryForm("compare", { base, head, pass, rule }, "Filter", fields)];
}

async function results(sides, filters) {
  const { base, head } = sides;
  const question = { ...filters, base, head, match: "part" };
  const fetchAfter = (after) => get("/compare", { ...question, after });
  const answer = await fetchAfter();
  const { modules } = answer;
  const [from, to] = [answer.base, answer.head].map((side) => [format.batchLink(side.id, side.label), " (", format.options(side.options), ")"]);
  const whenEmpty = answer.functionsDiffering === 0 ? "No function differs." : "None of the functions that differ passes this filter.";
  const changes = pagedTable(changeColumns(sides, answer.totals), answer, fetchAfter, whenEmpty);
  const globals = answer.globals.length > 0 && (await listTable(globalColumns(sides), "/compare/globals", question));
  return [
    h("p.muted", from, " → ", to),
    ...notices(answer.notes),
    totalTiles(answer),
    failureCard("Newly failing", modules.newlyFailing),
    failureCard("Newly fixed", modules.newlyFixed),
    failureCard("Failing for another cause", modules.failingDifferently),
    listCard("Added modules", LONE_COLUMNS, modules.added),
    listCard("Removed modules", LONE_COLUMNS, modules.removed),
    costCard(answer.costs),
    listCard("Statistics that differ", COUNTER_COLUMNS, answer.counters),
    answer.groups.length > 0 && card("Like changes", groupTable(sides, answer)),
    card("Functions, the largest change first", changes, filterForm(sides, filters)),
    globals && card("Other changes", globals),
  ];
}

export default async function compare({ base, head, ...filters }, signal) {
  const recent = (await get("/batches", { limit: 200 })).items;
  if (recent.length < 2) {
    return [heading("Compare"), h("p.card.empty", "A comparison needs two batches.")];
  }
  const headId = head?.replace("#", "") ?? recent[0].id;
  const earlier = recent.find((batch) => batch.id < headId) ?? recent[0];
  const sides = { base: base?.replace("#", "") ?? earlier.id, head: headId, signal };
  const older = [sides.base, sides.head].filter((id) => !recent.some((batch) => `${batch.id}` === `${id}`));
  return [
    heading("What changed", null, picker([...recent, ...older.map((id) => ({ id }))], sides.base, sides.head)),
    await orProblem(() => results(sides, filters)),
  ];
}
