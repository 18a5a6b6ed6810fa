// All batches, with live progress, and the form that submits one.

import { go, pageUrl, upload, watch } from "../api.js";
import { catalog, loadCatalog } from "../catalog.js";
import { attempt, badge, card, choice, field, h, heading, orProblem, queryForm, valuesOf } from "../dom.js";
import { batchLink, number, options, progress, time } from "../format.js";
import { listTable } from "../table.js";

function optionField({ name, type, title, help, fallback, choices }) {
  if (name === "toolchain") {
    return choice(title, name, fallback, [["", "irmill"], ...catalog.toolchains.map((each) => [each, each])]);
  }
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
  const bar = h("progress", { max: 1, "aria-label": "Upload" });
  const words = h("span.muted");
  const status = h("div.row", { role: "status", hidden: true }, bar, words);
  function show(share) {
    status.hidden = false;
    bar.value = share;
    words.textContent = share < 1 ? `Uploading: ${Math.floor(100 * share)}%` : "Uploaded; reading it…";
  }
  function submit(event) {
    event.preventDefault();
    const { file, ...parameters } = valuesOf(event.target);
    attempt(send, async () => {
      show(0);
      const batch = await upload("/batches", { ...parameters, name: file.name }, file, show).finally(() => {
        status.hidden = true;
      });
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
    status,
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
  await loadCatalog(true);
  const whenEmpty = label ? "No batch has this in its label." : "No batches yet. Submit one above, or with irmill compile.";
  const filter = queryForm("batches", {}, "Filter", h("input", { name: "label", value: label, "aria-label": "Label", placeholder: "Label" }));
  return [
    heading("Batches"),
    card("Submit a batch", uploadForm()),
    card("Newest first", await orProblem(() => listTable(columnsFor(signal), "/batches", { label, match: "part" }, whenEmpty)), filter),
  ];
}
