// What changed between two batches, and which pass did it.

import { get, pageUrl } from "../api.js";
import { diff } from "../code.js";
import { badge, card, choice, h, heading, notices, queryForm, tile } from "../dom.js";
import * as format from "../format.js";
import { expander, longTable, pagedTable } from "../table.js";

function picker(batches, base, head) {
  const choices = batches.map((batch) => [batch.id, format.batchTitle(batch)]);
  return queryForm("compare", {}, "Compare", choice("Base", "base", base, choices), choice("Head", "head", head, choices));
}

function totalTiles({ totals, modules, functionsDiffering }) {
  const where = `in ${format.number(modules.differing)} of ${format.count(modules.compared, "module")}`;
  const summed = format.figures().filter(({ key }) => totals[key]);
  const tiles = summed.map(({ key, title, show }) => {
    const { base, head } = totals[key];
    const size = base === 0 ? show(head) : `${Math.abs((100 * (head - base)) / base).toFixed(2)}%`;
    return tile(title, format.delta(head - base, size), `${show(base)} → ${show(head)}`);
  });
  return h("div.tiles", tile("Functions that differ", format.number(functionsDiffering), where), tiles);
}

function passBadge(pass) {
  return badge(pass, pass === "input" || pass === "ambiguous" ? pass : "pass");
}

function blame({ firstDifferingPass, rule, via, surfacedIn, candidates }) {
  let how = rule;
  if (candidates.length > 0) {
    how = candidates.join(" or ");
  } else if (via) {
    how = ["in the inlined ", format.name(via)];
  } else if (surfacedIn) {
    how = `elsewhere in the module, seen in ${surfacedIn}`;
  }
  return [passBadge(firstDifferingPass), " ", h("span.muted", how)];
}

async function diffView(batches, change) {
  const answer = await get("/diff", { ...batches, module: change.module, function: change.function });
  const pane = (title, text, ...links) => card(title, text ? diff(text) : h("p.empty", "No difference."), links);
  const link = (id, side) => h("a", { href: pageUrl("module", { id, function: change.function }) }, `Open in ${side}`);
  const links = [link(answer.baseModule, "base"), "·", link(answer.headModule, "head")];
  const panes = h("div.pair", pane("IR", answer.ll, links), answer.asm != null && pane("Assembly", answer.asm));
  const replayed = answer.firstDifferingPass && h("p", "First differing pass: ", passBadge(answer.firstDifferingPass));
  return h("div.stack", notices(answer.notes), replayed, panes);
}

function deltaColumns(totals) {
  return [
    { title: "Instructions", kind: "number", cell: (item) => format.delta(item.instructionsDelta) },
    totals.codeSize && { title: "Code bytes", kind: "number", cell: (item) => format.delta(item.codeSizeDelta) },
  ].filter(Boolean);
}

function groupTable(batches, { groups, totals }) {
  const only = ({ firstDifferingPass: pass, rule }) => pageUrl("compare", { ...batches, pass, rule: rule ?? "none" });
  const columns = [
    { title: "First differing pass", cell: (group) => passBadge(group.firstDifferingPass) },
    { title: "Rule", cell: (group) => group.rule ?? h("span.muted", "no single rule") },
    { title: "Functions", kind: "number", cell: (group) => h("a", { href: only(group) }, format.number(group.count)) },
    ...deltaColumns(totals),
    { title: "Smallest example", cell: ({ example }) => format.name(example.function) },
    { title: "", kind: "number", cell: ({ example }, row) => expander("Diff", row, () => diffView(batches, example)) },
  ];
  return longTable(columns, groups, 5);
}

function changeColumns(batches, totals) {
  const presence = ({ base, head }) => (base && head ? null : [" ", badge(base ? "removed" : "added")]);
  return [
    { title: "Module", kind: "module", cell: (change) => format.name(change.module) },
    { title: "Function", cell: (change) => [format.name(change.function), presence(change)] },
    { title: "First differing pass", cell: blame },
    ...deltaColumns(totals),
    { title: "", kind: "number", cell: (change, row) => expander("Diff", row, () => diffView(batches, change)) },
  ];
}

function failureCard(title, failures) {
  const columns = [
    { title: "Module", kind: "module", cell: (failure) => format.moduleLink(failure.id, failure.module) },
    { title: "Kind", cell: (failure) => badge(failure.kind, "failed") },
    { title: "Message", cell: (failure) => failure.message },
  ];
  return failures.length > 0 && card(`${title} (${format.number(failures.length)})`, longTable(columns, failures, 10));
}

export default async function compare({ base, head, pass, rule }) {
  const recent = (await get("/batches", { limit: 200 })).items;
  if (recent.length < 2) {
    return [heading("Compare"), h("p.card.empty", "A comparison needs two batches.")];
  }
  const headId = head ?? recent[0].id;
  const earlier = recent.find((batch) => batch.id < headId) ?? recent[0];
  const batches = { base: base ?? earlier.id, head: headId };
  const fetchAfter = (after) => get("/compare", { ...batches, pass, rule, after });
  const answer = await fetchAfter();

  const sides = [answer.base, answer.head];
  const choices = [...recent, ...sides.filter((side) => !recent.some((batch) => batch.id === side.id))];
  const [from, to] = sides.map((side) => [format.batchLink(side.id, side.label), " (", format.options(side.options), ")"]);
  const changes = pagedTable(changeColumns(batches, answer.totals), answer, fetchAfter, "No function differs.");
  const filter = pass && [passBadge(pass), rule !== "none" && rule, h("a", { href: pageUrl("compare", batches) }, "Show all")];
  return [
    heading("What changed", [from, " → ", to], picker(choices, batches.base, batches.head)),
    notices(answer.notes),
    totalTiles(answer),
    failureCard("Newly failing", answer.modules.newlyFailing),
    failureCard("Newly fixed", answer.modules.newlyFixed),
    answer.groups.length > 0 && card("Like changes", groupTable(batches, answer)),
    card("Functions, the largest change first", changes, filter),
  ];
}
