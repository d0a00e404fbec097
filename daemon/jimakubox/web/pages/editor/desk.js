// Which phrase is in focus, and what the editor's actions do to it.

import { byId, flash } from "../shared/dom.js";
import { inTab } from "../shared/storage.js";
import { t } from "../shared/words.js";
import { textOf } from "./entries.js";

// A tap this soon after the focus moved by itself was meant for the phrase before.
const REACTION_MS = 450;
const LINGER_MS = 6000;
const MOST_SELECTED = 200;

const seenOf = (entries) => entries.map(({ id, version }) => [id, version]);

export class Desk {
  field = byId("text");
  you = null;
  lecture = null;
  /** `{seen, byHand, inserting}`, where `seen` is the ids and versions that the editor was shown. */
  focus = null;
  /** Typed text that could not be used, kept until the editor takes it back or discards it. */
  setAside = [];
  /** Each may take an Enter that has no phrase in focus, by returning true. */
  interceptors = [];
  #composing = false;
  #swap = { at: -Infinity, from: null };
  #inHand = null;
  #remembered = "";
  #entries;
  #outbox;
  #link;
  #changed;

  constructor({ entries, outbox, link, changed }) {
    [this.#entries, this.#outbox, this.#link, this.#changed] = [entries, outbox, link, changed];
    const { text = "", ...rest } = inTab.get("desk", {});
    Object.assign(this, rest);
    this.field.value = text;
    this.field.addEventListener("compositionstart", () => {
      this.#composing = true;
      this.#typed();
    });
    this.field.addEventListener("compositionend", () => {
      this.#composing = false;
      this.#typed();
    });
    this.field.addEventListener("input", () => this.#typed());
  }

  get typing() {
    return this.#composing || this.field.value !== "";
  }

  get selected() {
    return (this.focus?.seen ?? []).map(([id]) => this.#entries.get(id)).filter(Boolean);
  }

  get queue() {
    return this.#entries.all.filter((entry) => entry.queued_for === this.you && !this.#outbox.covers(entry));
  }

  holds(entry) {
    return this.#inHand === entry.id;
  }

  /** After a snapshot. The box forgot what was in hand when the last socket closed. */
  resume(lecture) {
    if (lecture !== this.lecture) this.focus = null;
    [this.lecture, this.#inHand] = [lecture, null];
    if (this.typing) this.touch();
    this.review();
  }

  /** Moves the focus on if it should, which is never while there is text in the field. */
  review() {
    if (!this.typing) {
      const selected = this.selected;
      if (this.focus?.byHand) this.focus = selected.length ? { ...this.focus, seen: seenOf(selected) } : null;
      if (!this.focus?.byHand) this.#advance(selected[0]);
    }
    const { lecture, focus, setAside } = this;
    const memory = JSON.stringify({ lecture, focus, setAside, text: this.field.value });
    if (memory !== this.#remembered) inTab.set("desk", JSON.parse((this.#remembered = memory)));
    this.#changed();
  }

  pick(id, extend = false) {
    const ids = extend ? [id, ...this.selected.map((entry) => entry.id)] : [id];
    const span = this.#entries.between(Math.min(...ids), Math.max(...ids));
    if (span.length > MOST_SELECTED) return flash(t("選択範囲が長すぎます", "That selection is too long"));
    this.focus = { seen: seenOf(span), byHand: true };
    this.touch();
    this.review();
  }

  step(direction, extend) {
    const edge = this.selected.at(direction < 0 ? 0 : -1);
    const next = this.#entries.beside(edge?.id ?? Infinity, direction);
    if (next) this.pick(next.id, extend);
    else if (direction > 0 && !extend) this.cancel();
  }

  accept() {
    this.#decide({ type: "accept" });
  }

  acceptAll() {
    const seen = seenOf(this.queue.slice(0, MOST_SELECTED));
    if (seen.length) this.post({ type: "accept", seen });
    this.review();
  }

  drop() {
    this.#decide({ type: "drop" });
  }

  choose(index) {
    const [only, ...others] = this.selected;
    const text = only?.candidates[index];
    if (text !== undefined && !others.length) this.#decide({ type: "replace", text });
  }

  /** Sends what is typed, or with nothing typed accepts the phrase in focus. */
  submit(inserting = this.focus?.inserting) {
    const text = this.field.value.trim();
    const seen = this.focus?.seen;
    if (!text) {
      this.#fill("");
      return inserting ? this.review() : this.accept();
    }
    if (seen && inserting) this.post({ type: "insert", text, after: seen.at(-1)[0], typed: true });
    else if (seen) this.post({ type: "replace", text, seen, typed: true });
    else if (inserting || !this.interceptors.some((intercept) => intercept(text))) this.post({ type: "insert", text, typed: true });
    this.#fill("");
    this.#finish();
  }

  amend() {
    if (!this.focus || this.typing) return;
    this.#fill(wording(this.selected));
    this.field.focus();
    this.#typed();
  }

  toggleInserting() {
    if (!this.focus) return;
    this.focus = { ...this.focus, byHand: true, inserting: !this.focus.inserting };
    this.field.focus();
    this.touch();
    this.review();
  }

  /** Lets go of the selection and keeps what was typed; with no selection, clears that. */
  cancel() {
    // An untouched copy from `amend` would be added to the captions a second time by the next Enter.
    if (!this.focus || this.field.value === wording(this.selected)) this.#fill("");
    this.#finish();
  }

  post(edit) {
    this.#outbox.post({ ...edit, lecture: this.lecture });
  }

  /** Tells the box that this phrase is being worked on, which holds it a little longer. */
  touch() {
    const selected = this.selected;
    const id = (selected.find((entry) => entry.held) ?? selected[0])?.id ?? null;
    if (id !== this.#inHand) this.#link.send({ type: "touch", entry: (this.#inHand = id) });
  }

  /** The box refused an edit. The editor is shown the phrase as it is now, with their own text. */
  refused(edit, reason) {
    flash(reason, 4);
    if (this.typing) {
      if (edit.typed) this.setAside.push(edit.text);
    } else {
      const known = edit.lecture === this.lecture && edit.seen?.every(([id]) => this.#entries.get(id));
      this.focus = known ? { seen: seenOf(edit.seen.map(([id]) => this.#entries.get(id))), byHand: true } : null;
      if (edit.typed) this.#fill(edit.text);
    }
    this.review();
  }

  /** A doubtful phrase is back as it was, so the editor's next action must be for that one. */
  undone(restored) {
    flash(restored.length ? t("元に戻しました", "Undone") : t("元に戻す操作はありません", "Nothing to undo"));
    const open = restored.some((entry) => entry.doubtful && !entry.dropped);
    if (!open || this.typing || this.focus?.byHand) return;
    this.pick(restored[0].id);
    this.pick(restored.at(-1).id, true);
  }

  takeBack(index, use) {
    const [text] = this.setAside.splice(index, 1);
    if (use) this.#fill(this.field.value + text);
    this.review();
  }

  #advance(current) {
    const queue = this.queue;
    if (queue.includes(current)) return;
    // A phrase whose time ran out can still be fixed, until another needs the editor.
    const unanswered = current?.doubtful && current.version === this.focus.seen[0][1];
    if (unanswered && !queue.length) {
      this.focus.lapsedAt ??= Date.now();
      if (Date.now() - this.focus.lapsedAt < LINGER_MS) return;
    }
    if (current) this.#swap = { at: performance.now(), from: this.focus };
    this.focus = queue.length ? { seen: seenOf(queue.slice(0, 1)), byHand: false } : null;
  }

  #justSwapped() {
    return !this.focus?.byHand && performance.now() - this.#swap.at < REACTION_MS;
  }

  #typed() {
    if (this.#justSwapped()) {
      this.focus = this.#swap.from;
      this.#swap.at = -Infinity;
    }
    if (this.typing) this.touch();
    this.review();
  }

  #decide(edit) {
    if (!this.focus || this.#justSwapped()) return;
    // Accepting across a dropped filler should not bring the filler back.
    const shown = edit.type === "accept" ? this.selected.filter((entry) => !entry.dropped).map(({ id }) => id) : [];
    const seen = this.focus.seen.filter(([id]) => !shown.length || shown.includes(id));
    this.post({ ...edit, seen });
    if (this.field.value.trim()) this.setAside.push(this.field.value);
    this.#fill("");
    this.#finish();
  }

  #finish() {
    this.focus = null;
    this.#swap.at = -Infinity;
    this.touch();
    this.review();
  }

  #fill(text) {
    this.field.value = text;
    this.#composing = false;
    this.field.dispatchEvent(new Event("change"));
  }
}

/** A selection as the student has it, or, if all of it is dropped, as it was heard. */
export const wording = (entries) => (textOf(entries) || entries.map((entry) => entry.text).join("")).trim();
