// One module, a function at a time: source, optimized IR, assembly and pass log side by side.

import { apiUrl, get, pageUrl } from "../api.js";
import { diagnostic, diff, listing } from "../code.js";
import { attempt, badge, button, card, h, heading, notices, problem } from "../dom.js";
import * as format from "../format.js";
import { reducer, reduction } from "../reduce.js";
import { pagedTable, table } from "../table.js";

function notesOf({ rules, inlined = [], remarks = [], figures = {} }, names) {
  const measured = Object.entries(figures).map(([figure, value]) => `${figure} ${format.number(value)}`);
  return [
    h("div", format.rules(rules)),
    inlined.length > 0 && h("div", "inlined ", inlined.map((callee, index) => [index > 0 && ", ", format.name(names[callee] ?? callee, callee)])),
    h("div", measured.join(", ")),
    remarks.map(({ kind, message, file, line }) => h("div.muted", `${line ? `${file}:${line}: ` : ""}${kind}: ${message}`)),
  ];
}

const logColumns = (names) => [
  { title: "Pass", cell: (entry) => badge(entry.pass, entry.step === 0 ? "input" : "pass") },
  { title: "Size", kind: "number", cell: (entry) => format.number(entry.after) },
  { title: "Change", kind: "number", cell: (entry) => entry.step > 0 && format.delta(entry.after - entry.before) },
  { title: "What it did", cell: (entry) => notesOf(entry, names) },
];

function replayed({ notes, steps }, names) {
  const each = steps.map(({ pass, step, ir, diff: change }) => {
    const content = change ? h("div.pair", diff(change, names), listing(ir || "; deleted", names)) : listing(ir || "; deleted", names);
    return h("details", h("summary", step === 0 ? "The input" : `After step ${step}, ${pass}`), content);
  });
  return [notices(notes), card("The IR after each pass", each)];
}

async function functionView(module, name) {
  const view = await get(`/modules/${module.id}/function`, { name });
  const pane = (title, text, otherwise) => card(title, text == null ? h("p.empty", otherwise) : listing(text, view.names));
  const title = ["Pass log of ", format.name(view.names[view.function] ?? view.function, view.function)];
  const replay = h("div.stack");
  const overTime = h("a.button", { href: pageUrl("history", { module: module.name, function: name }) }, "Over time");
  async function runReplay() {
    const answer = await get(`/modules/${module.id}/replay`, { function: name });
    replay.replaceChildren(...replayed(answer, view.names).flat());
    replay.scrollIntoView({ block: "nearest" });
  }
  return [
    notices(view.notes),
    h(
      "div.panes",
      pane("Source", view.source, "Not in the source."),
      pane("Optimized IR", view.ll, "A pass deleted this function."),
      pane("Assembly", view.asm, "No machine code."),
      card(title, table(logColumns(view.names), view.log), overTime, button("Replay", runReplay)),
    ),
    replay,
  ].flat();
}

async function workbench(module, wanted) {
  const view = h("div.stack");
  const list = h("div.functions");
  let current;

  // The address is replaced rather than followed, so that the list keeps its place and the keyboard its focus.
  async function open(name) {
    current = name;
    history.replaceState(null, "", pageUrl("module", { id: module.id, function: name }));
    for (const control of list.querySelectorAll("button.link")) {
      control.ariaCurrent = control.value === name ? "true" : null;
    }
    const content = await functionView(module, name).catch((error) => [problem(error)]);
    if (current === name) {
      view.replaceChildren(...content);
    }
  }

  const opener = (item) => h("button.link", { value: item.function, click: () => open(item.function) }, format.functionName(item));
  const columns = [
    { title: "Function", cell: opener },
    { title: "Size", kind: "number", cell: (item) => (item.deleted ? h("span.muted", "gone") : item.figures.instructions) },
  ];
  async function showList(text) {
    const fetchAfter = (after) => get(`/modules/${module.id}/functions`, { contains: text, after, limit: 100 });
    const first = await fetchAfter();
    list.replaceChildren(pagedTable(columns, first, fetchAfter, "No functions."));
    return first.items;
  }

  const items = await showList("");
  const initial = wanted ?? (items.find((item) => !item.deleted) ?? items[0])?.function;
  if (initial !== undefined) {
    await open(initial);
  }
  const find = h("input", { type: "search", "aria-label": "Find a function", placeholder: "Find a function", size: 26 });
  find.addEventListener("change", () => attempt(find, () => showList(find.value.trim())));
  return h("div.workbench", h("section.card", h("div.heading", find), list), view);
}

export default async function module({ id, function: wanted }, signal) {
  const path = `/modules/${encodeURIComponent(id)}`;
  const [shown, reductions] = await Promise.all([get(path), get(`${path}/reductions`)]);
  const titles = { source: "Source", ll: "Optimized IR", obj: "Object", asm: "Assembly", log: "Pass log" };
  const downloads = shown.artifacts.map((kind) =>
    h("a.button", { href: apiUrl(`/modules/${shown.id}/artifacts/${kind}`) }, titles[kind]),
  );
  const subtitle = [badge(shown.state), " Batch ", format.batchLink(shown.batch, shown.label), shown.target && ` · ${shown.target}`];
  const overTime = h("a.button", { href: pageUrl("history", { module: shown.name }) }, "Over time");
  return [
    heading(shown.name, subtitle, overTime, h("span.muted", "Download"), downloads),
    shown.error && [diagnostic(shown.name, shown.error), reducer("Reduce", shown.id, { test: "failure" }, signal)],
    shown.state === "succeeded" && [
      await workbench(shown, wanted),
      reducer("Check the passes, and reduce a disagreement", shown.id, { test: "check-pass" }, signal),
    ],
    reductions.items.flatMap(reduction),
  ];
}
