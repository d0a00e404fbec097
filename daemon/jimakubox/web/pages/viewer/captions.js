// The scrolling captions: following the end, going back, and the last-read mark.

import { byId } from "../shared/dom.js";
import { Follower } from "../shared/follower.js";
import { inTab } from "../shared/storage.js";
import { drawLine, entryOf, newLine, newPiece, squeeze } from "./rows.js";

// More than the box keeps laid out, so any line that it redraws is still here.
const LINES_KEPT = 205;
// Removing a line moves all the others, so it is done now and then, many at once.
const LINES_TRIMMED = 30;
const GLIDE_MS = 160;
const ASK_AGAIN_MS = 2000;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

export class Captions {
  #lines = byId("lines");
  #scroller = byId("scroller");
  #follower = new Follower(this.#scroller, () => this.#scrolled());
  #wasFollowing = true;
  #askOlder;
  #askedAt = 0;
  #more = false;
  // Places are entry ids, which outlast a change of width and a reload.
  #place = inTab.get("place", { lecture: null, top: null, offset: 0, mark: null });
  #seeking = null;

  constructor(askOlder) {
    this.#askOlder = askOlder;
    this.#lines.addEventListener("click", ({ target }) => {
      const line = target.closest(".line");
      if (line && getSelection().isCollapsed) this.#setMark(line.classList.contains("marked") ? null : entryOf(line));
    });
    byId("to-end").addEventListener("click", () => {
      this.#seeking = null;
      this.#follower.toEnd();
    });
    byId("to-mark").addEventListener("click", () => this.#seek(this.#place.mark, this.#scroller.clientHeight / 4));
    document.addEventListener("visibilitychange", () => document.hidden && this.#follower.following && this.markEnd());
  }

  get empty() {
    return !this.#lines.firstChild;
  }

  /** True while there is room for a notice below the text. */
  get short() {
    return this.#lines.offsetHeight < this.#scroller.clientHeight * 0.8;
  }

  get lastEntry() {
    const piece = this.#lines.lastChild?.lastChild.firstChild.lastChild;
    return piece ? entryOf(piece) : null;
  }

  markEnd() {
    if (!this.empty) this.#setMark(entryOf(this.#lines.lastChild));
  }

  snapshot({ lecture, lines, more }) {
    // A lecture that has ended stays on the screen until the next one begins.
    this.#more = more;
    if (lecture === null) return;
    if (lecture !== this.#place.lecture) this.#place = { lecture, top: null, offset: 0, mark: null };
    const drawn = lines.map(newLine);
    this.#lines.replaceChildren(...drawn);
    squeeze(drawn);
    this.#askedAt = 0;
    this.#follower.toEnd();
    if (this.#place.top !== null) this.#seek(this.#place.top, this.#place.offset);
    this.#showMark();
    this.#scrolled();
  }

  update(lines) {
    const last = this.#lines.lastChild;
    const before = last && last.offsetTop - this.#scroller.scrollTop;
    this.#follower.through(() => {
      squeeze(lines.map((line) => this.#put(line)));
      const extra = this.#lines.childElementCount - LINES_KEPT;
      if (extra > LINES_TRIMMED && this.#follower.following && !this.#seeking) {
        for (const line of [...this.#lines.children].slice(0, extra)) line.remove();
        this.#more = true;
      }
    }, () => this.#topLine());
    const risen = last ? before - (last.offsetTop - this.#scroller.scrollTop) : 0;
    if (risen > 1 && this.#follower.following && !calm.matches) {
      const glide = { transform: [`translateY(${Math.min(risen, 200)}px)`, "none"] };
      this.#lines.animate(glide, { duration: GLIDE_MS, easing: "ease-out" });
    }
    this.#showButtons();
  }

  older({ before, lines, more }) {
    if (this.empty || before !== entryOf(this.#lines.firstChild)) return;
    const drawn = lines.map(newLine);
    this.#follower.through(() => {
      this.#lines.prepend(...drawn);
      squeeze(drawn);
    }, () => this.#topLine());
    this.#more = more;
    this.#askedAt = 0;
    this.#showMark();
    if (this.#seeking) this.#seek(...this.#seeking);
  }

  /** For a change of size or width: runs it, and keeps the reader's place. */
  reshape(change) {
    this.#follower.through(() => {
      change();
      squeeze([...this.#lines.children]);
    }, () => this.#topLine());
  }

  /** Whether this entry's line has gone off the top. */
  scrolledAway(entry) {
    const line = this.#lineOf(entry);
    return !line || line.offsetTop < this.#scroller.scrollTop + byId("above").offsetHeight * !this.short;
  }

  /** Mends scrollback that is older than the lines which the box redraws. */
  mend(entry, text) {
    const line = this.#lineOf(entry);
    if (!line) return;
    const [first, ...others] = line.querySelectorAll(`span[data-entry="${entry}"]`);
    if (!first) return;
    const lead = first.textContent.startsWith(" ") ? " " : "";
    first.replaceWith(newPiece([entry, "corrected", lead + text]));
    for (const other of others) other.remove();
    squeeze([line]);
  }

  #put([id, rows]) {
    const at = this.#lineOf(id);
    if (at && entryOf(at) === id) return drawLine(at, rows);
    return this.#lines.insertBefore(newLine([id, rows]), at ? at.nextSibling : this.#lines.firstChild);
  }

  #lastLine(test) {
    const lines = this.#lines.children;
    let [low, high] = [0, lines.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (test(lines[middle])) low = middle + 1;
      else high = middle;
    }
    return lines[low - 1] ?? null;
  }

  #lineOf(entry) {
    return this.#lastLine((line) => entryOf(line) <= entry);
  }

  #topLine() {
    return this.#lastLine((line) => line.offsetTop <= this.#scroller.scrollTop) ?? this.#lines.firstChild;
  }

  #seek(entry, offset) {
    const line = this.#lineOf(entry);
    this.#seeking = !line && this.#more ? [entry, offset] : null;
    if (this.#seeking) return this.#fetchOlder();
    this.#wasFollowing = false;
    this.#follower.moveTo(line ? line.offsetTop - offset : 0);
  }

  #fetchOlder() {
    if (!this.#more || this.empty || Date.now() - this.#askedAt < ASK_AGAIN_MS) return;
    this.#askedAt = Date.now();
    this.#askOlder(entryOf(this.#lines.firstChild));
  }

  #scrolled() {
    const { following } = this.#follower;
    if (this.#seeking) return;
    // Whoever looks back will want to go on from where they were.
    if (this.#wasFollowing && !following && this.#place.mark === null) this.markEnd();
    this.#wasFollowing = following;
    const top = following ? null : this.#topLine();
    this.#place.top = top && entryOf(top);
    this.#place.offset = top ? top.offsetTop - this.#scroller.scrollTop : 0;
    inTab.set("place", this.#place);
    if (this.#scroller.scrollTop < this.#scroller.clientHeight) this.#fetchOlder();
    this.#showButtons();
  }

  #setMark(entry) {
    this.#place.mark = entry;
    inTab.set("place", this.#place);
    this.#showMark();
  }

  #showMark() {
    this.#lines.querySelector(".marked")?.classList.remove("marked");
    if (this.#place.mark !== null) this.#lineOf(this.#place.mark)?.classList.add("marked");
    this.#showButtons();
  }

  #showButtons() {
    const { mark } = this.#place;
    const { scrollTop, clientHeight } = this.#scroller;
    const top = mark === null ? scrollTop : (this.#lineOf(mark)?.offsetTop ?? -1);
    byId("to-mark").hidden = top >= scrollTop && top < scrollTop + clientHeight;
    byId("to-end").hidden = this.#follower.following;
  }
}
