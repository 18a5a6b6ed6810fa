// Builds elements. Every string becomes a text node and no markup is ever parsed, so a name cannot become code.

import { go } from "./api.js";

function fill(element, parts) {
  for (const part of parts.flat(Infinity)) {
    if (part instanceof Node || typeof part === "string" || typeof part === "number") {
      element.append(part);
    } else if (part) {
      for (const [name, value] of Object.entries(part)) {
        if (typeof value === "function") {
          element.addEventListener(name, value);
        } else if (value !== false && value != null) {
          element.setAttribute(name, value);
        }
      }
    }
  }
  return element;
}

/** h("a.button", { href }, "Text"): an element with classes, then attributes, listeners and children in any order. */
export function h(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  return fill(element, parts);
}

export function svg(tag, ...parts) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), parts);
}

export function heading(title, subtitle, ...actions) {
  return h("div.heading", h("div", h("h1", title), subtitle && h("p.muted", subtitle)), h("div.row", actions));
}

export function card(title, content, ...actions) {
  return h("section.card", h("div.heading", h("h2", title), h("div.row", actions)), content);
}

export function tile(title, value, note) {
  return h("div.card.tile", h("small", title), h("strong", value), note && h("small", note));
}

export function badge(text, tone = text) {
  return h(`span.badge.${tone}`, text);
}

export function problem(error) {
  return h("p.notice", { role: "alert" }, error.message);
}

/** What load() gives, or else its error, so that the rest of the page and its form stay. */
export function orProblem(load) {
  return load().catch(problem);
}

export function notices(notes) {
  return notes.map((note) => h("p.notice", note));
}

/** A bar of coloured parts, each given as [tone, share]. */
export function meter(label, ...parts) {
  const bar = h("div.meter", { role: "img", "aria-label": label, title: label });
  for (const [tone, share] of parts) {
    bar.appendChild(h(`span.${tone}`)).style.width = `${100 * (share || 0)}%`;
  }
  return bar;
}

/** Runs an action with its button disabled, and shows a failure beside the button. */
export async function attempt(control, action) {
  const focused = document.activeElement === control;
  control.parentNode.querySelector(":scope > [role=alert]")?.remove();
  control.disabled = true;
  try {
    await action();
  } catch (error) {
    control.after(problem(error));
  }
  control.disabled = false;
  if (focused && document.activeElement === document.body) {
    control.focus();
  }
}

export function button(text, action, selector = "button") {
  const control = h(selector, { type: "button", click: () => attempt(control, () => action(control)) }, text);
  return control;
}

export function field(title, name, value, attributes) {
  return h("label", title, h("input", { name, value, spellcheck: "false" }, attributes));
}

/** A menu of choices, each given as [value, text]. */
export function choice(title, name, value, choices) {
  const options = choices.map(([key, text]) => h("option", { value: key, selected: `${key}` === `${value}` }, text));
  return h("label", title, h("select", { name }, options));
}

/** A form's fields, without the spaces around them. */
export function valuesOf(form) {
  const fields = [...new FormData(form)];
  return Object.fromEntries(fields.map(([name, value]) => [name, typeof value === "string" ? value.trim() : value]));
}

/** A form that leads to a page, with its fields added to the fixed parameters. */
export function queryForm(page, fixed, verb, ...fields) {
  function submit(event) {
    event.preventDefault();
    go(page, { ...fixed, ...valuesOf(event.target) });
  }
  return h("form", { submit }, fields, h("button.primary", verb));
}
