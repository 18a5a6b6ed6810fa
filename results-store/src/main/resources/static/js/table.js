// Tables. A column is { title, cell(item, row), kind }, where the kind is a class such as "number".

import { get } from "./api.js";
import { button, h } from "./dom.js";

function rowsOf(columns, items) {
  return items.map((item) => {
    const row = h("tr");
    row.append(...columns.map((column) => h(`td.${column.kind ?? ""}`, { "data-title": column.title }, column.cell(item, row))));
    return row;
  });
}

export function table(columns, items, whenEmpty = "Nothing to show.") {
  if (items.length === 0) {
    return h("p.empty", whenEmpty);
  }
  const titles = columns.map((column) => h(`th.${column.kind ?? ""}`, { scope: "col" }, column.title));
  return h("div.scroll", h("table", h("thead", h("tr", titles)), h("tbody", rowsOf(columns, items))));
}

/** A table of a list's first page, with a button that adds the page that fetchAfter(cursor) gives. */
export function pagedTable(columns, first, fetchAfter, whenEmpty) {
  const shown = table(columns, first.items, whenEmpty);
  let next = first.items.length === 0 ? null : first.next;
  async function addPage(control) {
    const page = await fetchAfter(next);
    shown.querySelector("tbody").append(...rowsOf(columns, page.items));
    next = page.next;
    control.hidden = next === null;
  }
  return h("div", shown, next !== null && button("Show more", addPage, "button.more"));
}

/** A table of the items that a route lists, with these parameters. */
export async function listTable(columns, path, parameters, whenEmpty) {
  const fetchAfter = (after) => get(path, { ...parameters, after });
  return pagedTable(columns, await fetchAfter(), fetchAfter, whenEmpty);
}

/** The same as a paged table, for items that are all at hand. */
export function longTable(columns, items, pageSize) {
  const pageAt = (start) => ({
    items: items.slice(start, start + pageSize),
    next: start + pageSize < items.length ? start + pageSize : null,
  });
  return pagedTable(columns, pageAt(0), pageAt);
}

/** A button that opens a row beneath this one, and fills it with what load() gives. */
export function expander(text, row, load) {
  let detail;
  async function toggle(control) {
    if (detail) {
      detail.hidden = !detail.hidden;
    } else {
      detail = h("tr.detail", h("td", { colspan: row.cells.length }, await load()));
      row.after(detail);
    }
    control.ariaExpanded = String(!detail.hidden);
  }
  const control = button(text, toggle, "button.link");
  control.ariaExpanded = "false";
  return control;
}
