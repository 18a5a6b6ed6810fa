// Shows the page that the address names, as in #batch?id=7.

import { fromSite } from "./api.js";
import { loadCatalog } from "./catalog.js";
import { h, problem } from "./dom.js";
import api from "./pages/api.js";
import batch from "./pages/batch.js";
import batches from "./pages/batches.js";
import compare from "./pages/compare.js";
import history from "./pages/history.js";
import module from "./pages/module.js";
import search from "./pages/search.js";

const PAGES = new Map(Object.entries({ api, batch, batches, compare, history, module, search }));
const main = document.querySelector("main");
let leaving = new AbortController();

async function show() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const [, name, query] = location.hash.match(/^#?([^?]*)\??(.*)$/);
  const page = PAGES.get(name) ?? batches;

  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${name || "batches"}` ? "page" : null;
  }
  main.ariaBusy = "true";
  const slow = setTimeout(() => signal.aborted || main.replaceChildren(h("p.empty", "Loading…")), 300);
  let content;
  try {
    await loadCatalog();
    content = await page(Object.fromEntries(new URLSearchParams(query)), signal);
  } catch (error) {
    content = [problem(error)];
  }
  clearTimeout(slow);
  if (!signal.aborted) {
    main.replaceChildren(...content.flat(Infinity).filter(Boolean));
    main.ariaBusy = null;
    main.focus({ preventScroll: true });
    document.title = `${main.querySelector("h1")?.textContent ?? "Error"} · irmill`;
  }
}

function switchTheme() {
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const current = document.documentElement.style.colorScheme || preferred;
  document.documentElement.style.colorScheme = current === "dark" ? "light" : "dark";
  localStorage.setItem("theme", document.documentElement.style.colorScheme);
}

document.documentElement.style.colorScheme = localStorage.getItem("theme") ?? "";
document.querySelector("#theme").addEventListener("click", switchTheme);
addEventListener("hashchange", show);
show();

const signOut = document.querySelector("#sign-out");
signOut.addEventListener("click", () => fromSite("session", "DELETE").then(() => location.reload()));
signOut.hidden = !(await fromSite("session").catch(() => false));
