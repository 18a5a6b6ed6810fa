// All batches, with live progress, and the form that submits one.

import { get, go, pageUrl, post, watch } from "../api.js";
import { catalog } from "../catalog.js";
import { attempt, badge, card, choice, field, h, heading, queryForm } from "../dom.js";
import { batchLink, number, options, progress, time } from "../format.js";
import { pagedTable } from "../table.js";

function optionField({ name, type, title, help, fallback, choices }) {
  if (type === "toggle") {
    return choice(title, name, fallback, [[true, "on"], [false, "off"]]);
  }
  if (choices.length === 0) {
    return field(title, name, fallback, { title: help, size: 14 });
  }
  const show = (value) => (type === "level" ? `-O${value}` : value || "automatic");
  return choice(title, name, fallback, choices.map((value) => [value, show(value)]));
}

function uploadForm() {
  const send = h("button.primary", "Compile");
  function submit(event) {
    event.preventDefault();
    const { file, ...parameters } = Object.fromEntries(new FormData(event.target));
    attempt(send, async () => {
      const batch = await post("/batches", { ...parameters, name: file.name }, file);
      go("batch", { id: batch.id });
    });
  }
  return h(
    "form.padded",
    { submit },
    field("A module or an archive of them", "file", null, { type: "file", required: true }),
    field("Label", "label"),
    catalog.options.map(optionField),
    send,
  );
}

function columnsFor(signal) {
  const live = [
    { title: "State", cell: (batch) => badge(batch.state) },
    { title: "Progress", cell: (batch) => progress(batch.counts) },
    { title: "Modules", kind: "number", cell: (batch) => number(batch.counts.total) },
    { title: "Failed", kind: "number", cell: ({ counts }) => counts.failed > 0 && h("span.bad", number(counts.failed)) },
    { title: "Cached", kind: "number", cell: ({ counts }) => counts.cached > 0 && number(counts.cached) },
  ];
  function linkAndWatch(batch, row) {
    watch(batch, signal, (now) => {
      live.forEach((column, index) => row.cells[index + 2].replaceChildren(column.cell(now) || ""));
    });
    return batchLink(batch.id, batch.label);
  }
  return [
    { title: "Batch", cell: linkAndWatch },
    { title: "Options", cell: (batch) => options(batch.options) },
    ...live,
    { title: "Submitted", cell: (batch) => time(batch.createdAt) },
    { title: "", cell: (batch) => h("a", { href: pageUrl("compare", { head: batch.id }) }, "Compare") },
  ];
}

export default async function batches({ label }, signal) {
  const fetchAfter = (after) => get("/batches", { label, after });
  const whenEmpty = label ? "No batch has this label." : "No batches yet. Submit one above, or with irmill compile.";
  const filter = queryForm("batches", {}, "Filter", h("input", { name: "label", value: label, "aria-label": "Label", placeholder: "Label" }));
  return [
    heading("Batches"),
    card("Submit a batch", uploadForm()),
    card("Newest first", pagedTable(columnsFor(signal), await fetchAfter(), fetchAfter, whenEmpty), filter),
  ];
}
