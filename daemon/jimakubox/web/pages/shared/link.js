// A socket to the box that notices when it has died, and comes back by itself.

import { api } from "./api.js";

// The box beats every second. After a sleep a socket can look open and yet be dead.
const SILENCE_MS = 3500;
const CHECK_MS = 500;
const GRACE_MS = 1500;
const RETRY_MS = 700;

export class Link {
  #socket = null;
  #heardAt = 0;
  #checkedAt = Date.now();
  #options;
  up = false;

  /**
   * `path()` gives the address, `receive` takes each message, and `changed` hears of `up`.
   * `closed(session)` is awaited before each new try; `session` is null if the box is unreachable.
   */
  constructor(options) {
    this.#options = options;
    setInterval(() => this.#check(), CHECK_MS);
    document.addEventListener("visibilitychange", () => {
      this.#check();
      keepAwake();
    });
    keepAwake();
  }

  connect() {
    this.#discard();
    const socket = new WebSocket(location.origin.replace("http", "ws") + this.#options.path());
    this.#socket = socket;
    this.#heardAt = Date.now();
    socket.onclose = () => this.#lost();
    socket.onmessage = (event) => {
      const message = JSON.parse(event.data);
      this.#heardAt = Date.now();
      this.#setUp(true);
      if (message.type !== "beat") this.#options.receive(message);
      else if (message.answer) this.send({ type: "beat" });
    };
  }

  /** False if it could not be sent. */
  send(message) {
    const open = this.#socket?.readyState === WebSocket.OPEN;
    if (open) this.#socket.send(JSON.stringify(message));
    return open;
  }

  #check() {
    // Date, since performance.now() stands still while some tablets sleep.
    const now = Date.now();
    // If it was this page that stalled, messages may be waiting for it. Allow one more beat.
    if (Math.abs(now - this.#checkedAt) > GRACE_MS) this.#heardAt = now - SILENCE_MS + GRACE_MS;
    this.#checkedAt = now;
    if (this.#socket && now - this.#heardAt > SILENCE_MS) this.#lost();
  }

  async #lost() {
    this.#discard();
    this.#setUp(false);
    await this.#options.closed(await api("GET", "/api/session", undefined, 2000).catch(() => null));
    // Spread out, so that a class does not come back in one instant after a restart.
    setTimeout(() => this.#socket || this.connect(), RETRY_MS * (0.3 + Math.random()));
  }

  #discard() {
    if (!this.#socket) return;
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    this.#socket = null;
  }

  #setUp(up) {
    if (up === this.up) return;
    this.up = up;
    this.#options.changed(up);
  }
}

function keepAwake() {
  // Browsers offer this over TLS only, and may refuse to save the battery.
  if (!document.hidden) navigator.wakeLock?.request("screen").catch(() => {});
}
