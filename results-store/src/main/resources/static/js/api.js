// The REST API, and the addresses of pages.

/** Where the pages are. A relative address would keep a user name and password, which fetch refuses. */
const ROOT = location.origin + location.pathname.replace(/[^/]*$/, "");

/** Tells the service not to have the browser ask for a password. */
const HEADERS = { "X-Requested-With": "irmill" };

function withQuery(start, parameters) {
  const given = Object.entries(parameters).filter(([, value]) => (value ?? "") !== "");
  return given.length === 0 ? start : `${start}?${new URLSearchParams(given)}`;
}

export function apiUrl(path, parameters = {}) {
  return withQuery(`${ROOT}api/v1${path}`, parameters);
}

export function pageUrl(page, parameters = {}) {
  return withQuery(`#${page}`, parameters);
}

/** Shows a page, afresh if it is the current one. */
export function go(page, parameters) {
  const before = location.href;
  location.hash = pageUrl(page, parameters);
  if (location.href === before) {
    dispatchEvent(new HashChangeEvent("hashchange"));
  }
}

/** The answer's JSON, or else an error with its status and the service's own words. */
function understand(status, text) {
  if (status >= 200 && status < 300) {
    return text === "" ? null : JSON.parse(text);
  }
  if (status === 401) {
    // The service answers a page's own address with the page to sign in on.
    location.reload();
  }
  let detail = status === 0 ? "The service does not answer." : `The service answered with status ${status}.`;
  if (text.startsWith("{")) {
    detail = JSON.parse(text).detail ?? detail;
  }
  throw Object.assign(new Error(detail), { status });
}

async function request(method, url, signal) {
  const response = await fetch(url, { method, headers: HEADERS, signal }).catch(() => understand(0, ""));
  return understand(response.status, await response.text());
}

export function get(path, parameters) {
  return request("GET", apiUrl(path, parameters));
}

/** Leaving the page ends a request that has its signal, and with it the work. */
export function post(path, parameters, signal) {
  return request("POST", apiUrl(path, parameters), signal);
}

export function remove(path) {
  return request("DELETE", apiUrl(path));
}

/** A request for what lies outside the API. */
export function fromSite(path, method = "GET") {
  return request(method, ROOT + path);
}

/** Posts a file, and reports the share of it that has been sent. */
export async function upload(path, parameters, file, onProgress) {
  const sending = new XMLHttpRequest();
  sending.open("POST", apiUrl(path, parameters));
  Object.entries(HEADERS).forEach(([name, value]) => sending.setRequestHeader(name, value));
  sending.upload.addEventListener("progress", ({ loaded, total }) => onProgress(total === 0 ? 1 : loaded / total));
  await new Promise((resume) => {
    sending.addEventListener("loadend", resume);
    sending.send(file);
  });
  return understand(sending.status, sending.responseText);
}

/** The next page of a search that has anything on it, or its last. */
export async function search(path, parameters, signal) {
  let page = await get(path, parameters);
  while (page.items.length === 0 && page.next !== null && !signal.aborted) {
    page = await get(path, { ...parameters, after: page.next });
  }
  return page;
}

/**
 * Reports a running batch every second, until it ends or the user leaves the page. Its state is "deleted" if it is
 * gone, and "unknown" while the service does not answer, since a batch outlives a restart.
 */
export async function watch(batch, signal, onChange) {
  let current = batch;
  const lost = (error) => ({ ...current, state: error.status === 404 ? "deleted" : "unknown" });
  while (current.state === "running" || current.state === "unknown") {
    await new Promise((resume) => setTimeout(resume, 1000));
    if (signal.aborted) {
      return;
    }
    current = await get(`/batches/${batch.id}`).catch(lost);
    if (!signal.aborted) {
      await onChange(current);
    }
  }
}
