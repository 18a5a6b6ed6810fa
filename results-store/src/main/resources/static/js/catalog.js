// The service's options and figures. They are there before any page is shown.

import { get } from "./api.js";

export const catalog = { options: [], figures: [] };

export async function loadCatalog() {
  if (catalog.options.length === 0) {
    Object.assign(catalog, await get("/catalog"));
  }
}
