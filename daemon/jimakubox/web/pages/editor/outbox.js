// Edits that the box has not yet confirmed. They outlast a dead socket and a reload.

import { inTab } from "../shared/storage.js";

// After a long outage, sending everything at once would trip the box's rate limit.
const AT_ONCE = 40;

export class Outbox {
  #waiting = inTab.get("outbox", []);
  #sent = new Set();
  #link;

  constructor(link) {
    this.#link = link;
  }

  /** Whether an edit of this entry, at this version, is on its way. */
  covers({ id, version }) {
    return this.#waiting.some(({ seen }) => seen?.some((pair) => pair[0] === id && pair[1] === version));
  }

  post(edit) {
    // Not randomUUID, which plain HTTP lacks.
    const request = [...crypto.getRandomValues(new Uint32Array(3))].map((n) => n.toString(36)).join("");
    this.#waiting.push({ ...edit, request });
    inTab.set("outbox", this.#waiting);
    this.#send();
  }

  /** The box knows a request that it has already carried out, so this is always safe. */
  resend() {
    this.#sent.clear();
    this.#send();
  }

  /** Returns the edit that has been answered. */
  settle(request) {
    const edit = this.#waiting.find((other) => other.request === request);
    this.#waiting = this.#waiting.filter((other) => other !== edit);
    this.#sent.delete(request);
    inTab.set("outbox", this.#waiting);
    this.#send();
    return edit;
  }

  #send() {
    for (const edit of this.#waiting.slice(0, AT_ONCE)) {
      if (!this.#sent.has(edit.request) && this.#link.send(edit)) this.#sent.add(edit.request);
    }
  }
}
