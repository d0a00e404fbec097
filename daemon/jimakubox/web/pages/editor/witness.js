// How long ago this page was in a lecture. A box that lost its power has no clock to tell it.

import { inTab } from "../shared/storage.js";

const SAVED_EVERY_SECONDS = 5;

let seen = inTab.get("seen", { lecture: null });

/** Times count from the snapshot, so a message delivered late, after a sleep, does not look new. */
export function witness({ type, lecture, now }) {
  if (type === "snapshot") seen = { lecture, zero: Date.now() / 1000 - now, now };
  else if (now > seen.now + SAVED_EVERY_SECONDS) seen.now = now;
  else return;
  inTab.set("seen", seen);
}

export function testimony() {
  if (seen.lecture === null) return "";
  return `?lecture=${seen.lecture}&away=${Math.round(Math.abs(Date.now() / 1000 - seen.zero - seen.now))}`;
}
