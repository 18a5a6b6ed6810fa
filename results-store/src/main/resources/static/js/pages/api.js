// The API's routes, from its OpenAPI document.

import { fromSite } from "../api.js";
import { badge, card, h, heading } from "../dom.js";
import { table } from "../table.js";

/** The document's descriptions come from Javadoc, with its markup for code. */
function prose(text = "") {
  const pieces = text.replace(/<\/?p>/g, "").split(/<\/?code>/);
  return pieces.map((piece, index) => (index % 2 === 0 ? piece : h("code", piece)));
}

function referenceIn(schema) {
  return (schema.$ref ?? schema.oneOf?.[0].$ref ?? schema.items?.$ref)?.split("/").at(-1);
}

function typeOf(schema = {}) {
  const types = [schema.type ?? []].flat();
  const nullable = types.includes("null") || schema.oneOf !== undefined;
  const own = types.includes("array") ? `list of ${typeOf(schema.items)}` : (referenceIn(schema) ?? types[0] ?? "object");
  return nullable ? `${own} or null` : own;
}

function fieldTable(fields) {
  const columns = [
    { title: "Name", kind: "nowrap", cell: ({ name, required }) => [h("code", name), required && " (required)"] },
    { title: "Type", cell: ({ schema }) => typeOf(schema) },
    { title: "Meaning", cell: ({ description }) => prose(description) },
  ];
  return fields.length > 0 && table(columns, fields);
}

function route(path, method, { summary, description, parameters = [], responses }) {
  const [status, { content = {} }] = Object.entries(responses).find(([code]) => code.startsWith("2"));
  const answer = content["application/json"] ? typeOf(content["application/json"].schema) : Object.keys(content).join(" or ");
  return h(
    "details",
    h("summary", badge(method.toUpperCase(), "pass"), " ", h("code", path), " ", h("span.muted", prose(summary))),
    h("p.padded", prose(description), ` Answers ${status}${answer && ` with ${answer}`}.`),
    fieldTable(parameters),
  );
}

function record([name, { description, properties = {} }]) {
  const fields = Object.entries(properties).map(([field, schema]) => ({ name: field, schema, description: schema.description }));
  return h("details", h("summary", h("code", name), " ", h("span.muted", prose(description))), fieldTable(fields));
}

export default async function api() {
  const { info, paths, components } = await fromSite("openapi.json");
  const byName = ([one], [other]) => one.localeCompare(other);
  const routes = Object.entries(paths)
    .sort(byName)
    .map(([path, methods]) => Object.entries(methods).map(([method, operation]) => route(path, method, operation)));
  const formats = ["json", "yaml"].map((format) => h("a.button", { href: `openapi.${format}` }, `OpenAPI as ${format.toUpperCase()}`));
  return [
    heading("API", info.description, formats),
    card("Routes", routes),
    card("Answers", Object.entries(components.schemas).sort(byName).map(record)),
  ];
}
