// The running transcript, in which any phrase can be tapped.

import { byId, el } from "../shared/dom.js";
import { Follower } from "../shared/follower.js";
import { isListed, isPunctuation } from "./entries.js";

const ENTRIES_KEPT = 500;
const PHRASES_PER_PARAGRAPH = 40;
const SENTENCE_END = /[。？！.?!]$/;
const FLAGS = ["dropped", "doubtful", "corrected"];

export class Transcript {
  #paragraphs = byId("paragraphs");
  #scroller = byId("transcript");
  #follower = new Follower(this.#scroller, () => (byId("to-end").hidden = this.#follower.following));
  #spans = new Map();
  #marks = { selected: [], previewed: [], missed: [] };
  #entries;
  #more = false;
  // While a phrase is chosen by hand, the text stays still under the editor's finger.
  #still = false;

  constructor(entries, { pick, askOlder }) {
    this.#entries = entries;
    this.#paragraphs.addEventListener("click", (event) => {
      if (event.target.entryId) pick(event.target.entryId, event.shiftKey);
    });
    byId("older").addEventListener("click", () => askOlder(entries.all[0].id));
    byId("to-end").addEventListener("click", () => this.#follower.toEnd());
  }

  /** Draws every entry afresh, and keeps the reader's place. */
  redraw(more) {
    const top = this.#follower.following ? null : this.#topSpan();
    const offset = top && top.offsetTop - this.#scroller.scrollTop;
    this.#paragraphs.replaceChildren();
    this.#spans.clear();
    for (const entry of this.#entries.all) this.#draw(entry);
    this.#setMore(more);
    const again = this.#spans.get(top?.entryId);
    if (again) this.#follower.moveTo(again.offsetTop - offset);
    else this.#follower.toEnd();
  }

  update(changed) {
    // A change to text that is older than this page's copy arrives with that text, if asked for.
    const oldest = this.#more ? this.#entries.all[0].id : 0;
    this.#change(() => {
      for (const entry of changed.filter(({ id }) => id >= oldest)) {
        this.#entries.put(entry);
        this.#draw(entry);
      }
      if (this.#follower.following && !this.#still) this.#trim();
    });
  }

  showDraft(text) {
    this.#change(() => (byId("draft").textContent = text));
  }

  /** Gives the class `name` to these entries and no others. */
  mark(name, ids) {
    for (const id of this.#marks[name]) this.#spans.get(id)?.classList.remove(name);
    this.#marks[name] = ids;
    for (const id of ids) this.#spans.get(id)?.classList.add(name);
  }

  holdStillAt(id) {
    const span = this.#spans.get(id);
    if (span) {
      const { scrollTop, clientHeight } = this.#scroller;
      const hidden = span.offsetTop < scrollTop + byId("banners").offsetHeight || span.offsetTop + span.offsetHeight > scrollTop + clientHeight;
      if (hidden) this.#follower.moveTo(span.offsetTop - clientHeight / 2);
    } else if (this.#still) {
      this.#follower.toEnd();
    }
    this.#still = Boolean(span);
  }

  #change(change) {
    if (!this.#still) return this.#follower.through(change, () => this.#topSpan());
    change();
    this.#follower.moveTo(this.#scroller.scrollTop);
    byId("to-end").hidden = this.#follower.following;
  }

  #draw(entry) {
    const span = this.#spans.get(entry.id) ?? this.#place(entry);
    const marks = Object.keys(this.#marks).filter((name) => this.#marks[name].includes(entry.id));
    const flags = FLAGS.filter((flag) => entry[flag]);
    span.className = ["phrase", entry.kind, entry.queued_for ? "queued" : "", ...flags, ...marks].join(" ");
    span.classList.toggle("punctuation", isPunctuation(entry));
    span.textContent = entry.text;
    span.hidden = !isListed(entry);
  }

  #place(entry) {
    const span = Object.assign(el("span"), { entryId: entry.id });
    this.#spans.set(entry.id, span);
    const paragraph = this.#paragraphs.lastChild;
    if (paragraph && entry.id < paragraph.lastChild.entryId) {
      const previous = this.#spans.get(entry.id - 1);
      if (previous) previous.after(span);
      else this.#paragraphs.firstChild.prepend(span);
    } else if (paragraph && paragraph.children.length < PHRASES_PER_PARAGRAPH && !SENTENCE_END.test(paragraph.lastChild.textContent)) {
      paragraph.append(span);
    } else {
      this.#paragraphs.append(el("p", {}, span));
    }
    return span;
  }

  /** Whole paragraphs go, so that those which stay do not re-wrap. */
  #trim() {
    while (this.#spans.size > ENTRIES_KEPT && !this.#paragraphs.firstChild.querySelector(".queued, .selected")) {
      for (const span of this.#paragraphs.firstChild.children) this.#spans.delete(span.entryId);
      this.#paragraphs.firstChild.remove();
      this.#entries.forgetBefore(this.#paragraphs.firstChild.firstChild.entryId);
      this.#setMore(true);
    }
  }

  #setMore(more) {
    this.#more = more;
    byId("older").hidden = !more;
  }

  #topSpan() {
    const { scrollTop } = this.#scroller;
    return [...this.#paragraphs.children].find((p) => p.offsetTop >= scrollTop)?.firstChild ?? null;
  }
}
