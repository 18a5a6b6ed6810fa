// One batch: its failures by cause, the time in each pass, and its modules.

import { apiUrl, get, go, pageUrl, post, watch } from "../api.js";
import { command, diagnostic } from "../code.js";
import { badge, button, card, choice, field, h, heading, meter, notices, queryForm, tile } from "../dom.js";
import * as format from "../format.js";
import { expander, pagedTable, table } from "../table.js";

function actions({ id, state, counts }) {
  const cancel = () => post(`/batches/${id}/cancel`).then(() => go("batch", { id }));
  const retry = () => post(`/batches/${id}/retry`).then((again) => go("batch", { id: again.id }));
  if (state === "running") {
    return [button("Cancel", cancel)];
  }
  return [
    counts.failed > 0 && button("Retry the failed", retry),
    h("a.button", { href: pageUrl("compare", { head: id }) }, "Compare"),
    h("a.button", { href: apiUrl("/export", { batch: id, format: "csv" }) }, "Export CSV"),
    h("a.button", { href: apiUrl(`/batches/${id}/artifacts`) }, "Download artifacts"),
  ];
}

function countTiles({ counts, createdAt, finishedAt }) {
  const elapsed = (finishedAt ? new Date(finishedAt) : new Date()) - new Date(createdAt);
  return [
    tile("Modules", format.number(counts.total), format.progress(counts)),
    tile("Compiled", format.number(counts.succeeded), `${format.number(counts.cached)} from the cache`),
    tile("Failed", h(counts.failed > 0 ? "span.bad" : "span", format.number(counts.failed))),
    counts.pending > 0 && tile("Pending", format.number(counts.pending)),
    counts.cancelled > 0 && tile("Cancelled", format.number(counts.cancelled)),
    tile("Elapsed", format.nanos(Math.max(0, elapsed) * 1e6)),
  ].filter(Boolean);
}

function failureDetail({ example, reproduce }) {
  return h("div.stack", diagnostic(example.name, example.error), h("p.muted", "To reproduce it:"), command(reproduce));
}

const FAILURE_COLUMNS = [
  { title: "Modules", kind: "number", cell: (group) => format.number(group.count) },
  { title: "Kind", cell: (group) => badge(group.kind, "failed") },
  { title: "Cause", cell: (group) => group.cause },
  { title: "Smallest", cell: ({ example }) => format.moduleLink(example.id, example.name) },
  { title: "", cell: (group, row) => expander("Reproduce", row, () => failureDetail(group)) },
];

function passChart(id, passes) {
  const longest = Math.max(...passes.map((total) => total.nanos));
  const changedBy = (pass) => pageUrl("search", { batch: id, pass });
  const columns = [
    { title: "Pass", kind: "nowrap", cell: ({ pass, changes }) => (changes > 0 ? h("a", { href: changedBy(pass) }, pass) : pass) },
    { title: "Time", kind: "number", cell: (total) => format.nanos(total.nanos) },
    { title: "", cell: (total) => meter(format.nanos(total.nanos), ["accent", total.nanos / longest]) },
    { title: "Changes", kind: "number", cell: (total) => total.changes > 0 && format.number(total.changes) },
    { title: "Instructions", kind: "number", cell: (total) => total.changes > 0 && format.delta(-total.instructionsRemoved) },
    { title: "Most frequent rules", kind: "muted", cell: (total) => format.rules(total.rules, 2) },
  ];
  return table(columns, passes);
}

function moduleColumns(items) {
  return [
    { title: "Module", cell: (item) => format.moduleLink(item.id, item.name) },
    { title: "State", cell: (item) => (item.cached ? badge("cached", "done") : badge(item.state)) },
    { title: "Functions", kind: "number", cell: (item) => format.number(item.functions) },
    ...format.figureColumns(items),
  ];
}

export default async function batch({ id, state, module }, signal) {
  const path = `/batches/${Number(id)}`;
  const failuresAfter = (after) => get(`${path}/failures`, { after });
  const modulesAfter = (after) => get(`${path}/modules`, { state, module, after });
  const [shown, failures, passes, modules] = await Promise.all([
    get(path),
    failuresAfter(),
    get(`${path}/passes`, { limit: 1000 }),
    modulesAfter(),
  ]);

  const tiles = h("div.tiles", countTiles(shown));
  watch(shown, signal, (now) => {
    tiles.replaceChildren(...countTiles(now));
    if (now.state !== "running") {
      go("batch", { id, state, module });
    }
  });
  const states = ["succeeded", "failed", "pending", "cancelled"].map((each) => [each, each]);
  const filter = queryForm(
    "batch",
    { id },
    "Filter",
    field("Name; * matches anything", "module", module),
    choice("State", "state", state, [["", "any"], ...states]),
  );
  const subtitle = [badge(shown.state), " ", format.options(shown.options), " · ", format.time(shown.createdAt)];
  return [
    heading(`Batch ${format.batchTitle(shown)}`, subtitle, actions(shown)),
    tiles,
    notices(shown.warnings.map((warning) => `${format.count(warning.modules, "module")}: ${warning.message}`)),
    failures.items.length > 0 && card("Failures by cause", pagedTable(FAILURE_COLUMNS, failures, failuresAfter)),
    passes.items.length > 0 && card("Time by pass", passChart(id, passes.items)),
    card("Modules", pagedTable(moduleColumns(modules.items), modules, modulesAfter, "No module matches."), filter),
  ];
}
