// One batch: its failures by cause, the time in each pass, and its modules.

import { apiUrl, get, go, pageUrl, post, remove, watch } from "../api.js";
import { command, diagnostic } from "../code.js";
import { badge, button, card, choice, field, h, heading, meter, notices, problem, queryForm, tile } from "../dom.js";
import * as format from "../format.js";
import { reducer } from "../reduce.js";
import { expander, listTable, pagedTable, table } from "../table.js";

/** The service's greatest. */
const LONGEST_PAGE = 1000;

const LOST = {
  deleted: "This batch has been deleted.",
  unknown: "The service does not answer. The batch goes on when it is back.",
};

async function deleteBatch(id) {
  if (confirm(`Delete batch #${id}, with its artifacts and its history?`)) {
    await remove(`/batches/${id}`);
    go("batches");
  }
}

function actions({ id, state, counts }) {
  const cancel = () => post(`/batches/${id}/cancel`).then(() => go("batch", { id }));
  const retry = () => post(`/batches/${id}/retry`).then((again) => go("batch", { id: again.id }));
  const erase = button("Delete", () => deleteBatch(id));
  if (state in LOST) {
    return [];
  }
  if (state === "running") {
    return [button("Cancel", cancel), erase];
  }
  return [
    counts.failed > 0 && button("Retry the failed", retry),
    h("a.button", { href: pageUrl("compare", { head: id }) }, "Compare"),
    h("a.button", { href: apiUrl("/export", { batch: id, format: "csv" }) }, "Export CSV"),
    h("a.button", { href: apiUrl(`/batches/${id}/artifacts`) }, "Download artifacts"),
    erase,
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

function title(shown) {
  const links = (words, ids) => ids.length > 0 && [` · ${words} `, ids.map((id, index) => [index > 0 && ", ", format.batchLink(id)])];
  const subtitle = [
    [badge(shown.state), " ", format.options(shown.options), " · ", format.time(shown.createdAt)],
    links("a retry of", shown.retryOf == null ? [] : [shown.retryOf]),
    links("retried as", shown.retries),
  ];
  return heading(`Batch ${format.batchTitle(shown)}`, subtitle, actions(shown));
}

function remarks({ state, warnings, skipped, skippedNames }) {
  const names = skippedNames.join(", ") + (skipped > skippedNames.length ? ", …" : "");
  const left = `Skipped ${format.count(skipped, "file")} that ${skipped === 1 ? "is" : "are"} no module`;
  return notices([
    LOST[state],
    skipped > 0 && (skippedNames.length > 0 ? `${left}: ${names}` : `${left}.`),
    ...warnings.map((warning) => `${format.count(warning.modules, "module")}: ${warning.message}`),
  ].filter(Boolean));
}

function failureColumns(signal) {
  const detail = ({ example, reproduce }) => [
    diagnostic(example.name, example.error),
    h("p.muted", "To reproduce it:"),
    command(reproduce),
    reducer("Reduce", example.id, { test: "failure" }, signal),
  ];
  return [
    { title: "Modules", kind: "number", cell: (group) => format.number(group.count) },
    { title: "Kind", cell: (group) => badge(group.kind, "failed") },
    { title: "Cause", cell: (group) => group.cause },
    { title: "Smallest", cell: ({ example }) => format.moduleLink(example.id, example.name) },
    { title: "", cell: (group, row) => expander("Reproduce", row, () => h("div.stack", detail(group))) },
  ];
}

const REFUTATION_COLUMNS = [
  { title: "Pass", cell: (each) => each.pass },
  { title: "Rules", cell: (each) => each.rules.join(", ") },
  { title: "Module", cell: (each) => format.moduleLink(each.moduleId, each.module) },
  { title: "Function", cell: (each) => format.name(each.function) },
  { title: "Input and difference", cell: (each) => each.detail },
];

const COUNTER_COLUMNS = [
  { title: "Counter", cell: (counter) => format.name(counter.name) },
  { title: "Sum", kind: "number", cell: (counter) => format.number(counter.value) },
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
    items.some((item) => item.error) && { title: "Why it failed", kind: "bad", cell: (item) => item.error?.message },
  ].filter(Boolean);
}

/** The list of modules, and a function that brings the rows which it shows up to date. */
function moduleList(path, filters) {
  const list = h("div");
  const fetchAfter = (after, limit) => get(`${path}/modules`, { ...filters, match: "part", after, limit });
  async function refresh() {
    const rows = list.querySelectorAll("tbody tr").length;
    const first = await fetchAfter(null, Math.min(LONGEST_PAGE, Math.max(50, rows)));
    const focused = list.contains(document.activeElement) && document.activeElement.getAttribute("href");
    list.replaceChildren(pagedTable(moduleColumns(first.items), first, fetchAfter, "No module matches."));
    [...list.querySelectorAll("a")].find((link) => link.getAttribute("href") === focused)?.focus();
  }
  return [list, () => refresh().catch((error) => list.replaceChildren(problem(error)))];
}

export default async function batch({ id, state, module }, signal) {
  const shown = await get(`/batches/${encodeURIComponent(id)}`);
  const path = `/batches/${shown.id}`;
  const failuresAfter = (after) => get(`${path}/failures`, { after });
  const [modules, refreshModules] = moduleList(path, { state, module });
  const [failures, passes, counters, refutations] = await Promise.all([
    failuresAfter(),
    get(`${path}/passes`, { limit: LONGEST_PAGE }),
    (shown.options.toolchain || shown.options.prove) &&
      listTable(COUNTER_COLUMNS, `${path}/counters`, {}, "This batch has none."),
    shown.options.prove && listTable(REFUTATION_COLUMNS, `${path}/refutations`, {}, "Nothing was refuted."),
    refreshModules(),
  ]);

  const summaryOf = (now) => [h("div.tiles", countTiles(now)), ...remarks(now)];
  const top = h("div", title(shown));
  const summary = h("div.stack", summaryOf(shown));
  let last = shown;
  watch(shown, signal, async (now) => {
    if (now.state === "done" || now.state === "cancelled") {
      go("batch", { id, state, module });
      return;
    }
    // The heading stays while it can, so that its buttons keep the focus.
    if (now.state !== last.state) {
      top.replaceChildren(title(now));
    }
    summary.replaceChildren(...summaryOf(now));
    const moved = now.counts.pending !== last.counts.pending;
    last = now;
    if (now.state === "deleted") {
      modules.replaceChildren(h("p.empty", "They are gone with the batch."));
    } else if (moved) {
      await refreshModules();
    }
  });
  const states = ["succeeded", "failed", "pending", "cancelled"].map((each) => [each, each]);
  const filter = queryForm(
    "batch",
    { id },
    "Filter",
    field("Part of the name", "module", module),
    choice("State", "state", state, [["", "any"], ...states]),
  );
  return [
    top,
    summary,
    failures.items.length > 0 && card("Failures by cause", pagedTable(failureColumns(signal), failures, failuresAfter)),
    passes.items.length > 0 && card("Time by pass", passChart(shown.id, passes.items)),
    card("Modules", modules, filter),
    counters && card(shown.options.prove ? "Proofs" : "The toolchain's statistics", counters),
    refutations && card("Refuted", refutations),
  ];
}
