// Listings of IR and assembly, diffs of them, and diagnostics.

import { h } from "./dom.js";

/** Past this many lines a listing is left uncoloured, which keeps it quick to show. */
const MOST_COLOURED_LINES = 4000;

const TOKEN = new RegExp(
  [
    /(?<text>c?"[^"]*")/,
    /(?<comment>;.*|# .*)/,
    /(?<global>@(?:"[^"]*"|[-\w$.]+))/,
    /(?<local>%(?:"[^"]*"|[-\w$.]+)|\b[sv](?:\d+\b|\[\d+:\d+\]))/,
    /(?<type>\b(?:i\d+|ptr|void|half|float|double|label)\b)/,
  ]
    .map((part) => part.source)
    .join("|"),
  "g",
);

const MANGLED = /(?<![\w$])_[ZR][\w$.]+/g;

/** The line, and as a comment after it what its mangled names stand for. */
function explained(line, names) {
  const meanings = new Set(line.match(MANGLED)?.map((symbol) => names[symbol]).filter(Boolean));
  return meanings.size === 0 ? null : h("span.comment", `  ; ${[...meanings].join("; ")}`);
}

function coloured(line) {
  const parts = [];
  let end = 0;
  for (const match of line.matchAll(TOKEN)) {
    const kind = Object.keys(match.groups).find((group) => match.groups[group]);
    parts.push(line.slice(end, match.index), h(`span.${kind}`, match[0]));
    end = match.index + match[0].length;
  }
  return [...parts, line.slice(end)];
}

function block(selector, text, names, classOf) {
  const lines = text.trimEnd().split("\n");
  const shown = lines.map((line) => {
    const kind = classOf(line);
    const plain = kind === "hunk" || lines.length > MOST_COLOURED_LINES;
    return h(`span.${kind}`, plain ? line : coloured(line), explained(line, names));
  });
  return h(selector, { tabindex: 0 }, shown);
}

export function listing(text, names = {}) {
  return block("pre", text, names, () => "");
}

export function diff(text, names = {}) {
  const classes = { "+": "added", "-": "removed", "@": "hunk" };
  return block("pre", text, names, (line) => classes[line[0]] ?? "");
}

export function command(text) {
  return h("pre.boxed", { tabindex: 0 }, text.split("\n").map((line) => h("span", line)));
}

export function diagnostic(module, { message, line, column, sourceLine, trace }) {
  const lines = [`${module}${line == null ? "" : `:${line}:${column}`}: error: ${message}`];
  if (sourceLine != null) {
    lines.push(sourceLine, `${sourceLine.slice(0, column - 1).replace(/[^\t]/g, " ")}^`);
  }
  return command([...lines, trace ?? ""].join("\n").trimEnd());
}
