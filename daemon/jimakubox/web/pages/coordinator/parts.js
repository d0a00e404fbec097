// What the coordinator's lists have in common.

import { byId, el, flash } from "../shared/dom.js";

/** Runs an action, shows why if it fails, and has the page reloaded either way. */
export const act = (action) => async (event) => {
  try {
    await action(event);
  } catch (error) {
    flash(error.message, 6);
  }
  document.dispatchEvent(new Event("stale"));
};

export const item = (title, details, ...actions) =>
  el("li", {}, el("div", { class: "about" }, el("b", {}, title), ...details), ...actions);

export const detail = (text, look = "") => el("p", { class: `quiet ${look}` }, text);

export function fill(id, items, whenEmpty) {
  byId(id).replaceChildren(...(items.length ? items : [el("li", { class: "quiet" }, whenEmpty)]));
}
