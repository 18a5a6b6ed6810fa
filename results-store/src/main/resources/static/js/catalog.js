// The service's options, figures and toolchains. They are there before any page is shown.

import { get } from "./api.js";

export const catalog = { options: [], figures: [], toolchains: [] };

/** Toolchains come and go with workers, so a page that offers them asks again. */
export async function loadCatalog(again) {
  if (again || catalog.options.length === 0) {
    Object.assign(catalog, await get("/catalog"));
  }
}
