// The button that has a worker shrink a module, and what comes of it.

import { post } from "./api.js";
import { listing } from "./code.js";
import { button, card, h, notices } from "./dom.js";
import { count, number } from "./format.js";

export function reduction({ text, finding, input, inputBytes, trials, complete }) {
  const lines = count(text.trimEnd().split("\n").length, "line");
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  const origin = `${input === "source" ? "the source" : "the optimized IR"}, ${number(inputBytes)} bytes`;
  const summary = h("p.padded.muted", `From ${origin}, in ${count(trials, "trial")}. It still shows: ${finding}`);
  const unfinished = complete ? [] : ["The time ran out. Download this and go on with irmill reduce."];
  const download = h("a.button", { href, download: "reduced.ll" }, "Download");
  return [...notices(unfinished), card(`Reduced to ${lines}`, [summary, listing(text)], download)];
}

/** The button, and below it the place where the result goes. */
export function reducer(text, module, question, signal) {
  const result = h("div.stack");
  async function run() {
    result.replaceChildren(h("p.muted", { role: "status" }, "A worker is reducing it. Leaving this page stops that."));
    const made = await post(`/modules/${module}/reductions`, question, signal).finally(() => result.replaceChildren());
    result.replaceChildren(...reduction(made));
  }
  return h("div.stack", h("div.row", button(text, run)), result);
}
