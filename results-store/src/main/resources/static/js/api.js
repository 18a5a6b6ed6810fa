// The REST API, and the addresses of pages.

function withQuery(start, parameters) {
  const given = Object.entries(parameters).filter(([, value]) => (value ?? "") !== "");
  return given.length === 0 ? start : `${start}?${new URLSearchParams(given)}`;
}

export function apiUrl(path, parameters = {}) {
  return withQuery(`api/v1${path}`, parameters);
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

async function request(path, parameters, options) {
  const response = await fetch(apiUrl(path, parameters), options);
  if (!response.ok) {
    const problem = await response.json().catch(() => ({}));
    throw new Error(problem.detail ?? `The service answered with status ${response.status}.`);
  }
  return response.json();
}

export function get(path, parameters) {
  return request(path, parameters);
}

export function post(path, parameters, body) {
  return request(path, parameters, { method: "POST", body });
}

/** Reports a running batch's state every second, until it ends or the user leaves the page. */
export async function watch(batch, signal, onChange) {
  let current = batch;
  while (current.state === "running") {
    await new Promise((resume) => setTimeout(resume, 1000));
    if (signal.aborted) {
      return;
    }
    // A failed request means a service that is restarting, which the batch outlives.
    current = await get(`/batches/${batch.id}`).catch(() => current);
    if (!signal.aborted) {
      onChange(current);
    }
  }
}
