// This page's copy of the board: the recent entries, in order.

export class Entries {
  #list = [];

  get all() {
    return this.#list;
  }

  reset(entries) {
    this.#list = [...entries];
  }

  get(id) {
    const entry = this.#list[this.#indexOf(id)];
    return entry?.id === id ? entry : undefined;
  }

  put(entry) {
    const at = this.#indexOf(entry.id);
    this.#list.splice(at, this.#list[at]?.id === entry.id ? 1 : 0, entry);
  }

  forgetBefore(id) {
    this.#list.splice(0, this.#indexOf(id));
  }

  /** From `first` to `last`, both included. */
  between(first, last) {
    return this.#list.slice(this.#indexOf(first), this.#indexOf(last + 1)).filter(isListed);
  }

  /** The nearest listed entry before (`step` -1) or after (1) this id. */
  beside(id, step) {
    let at = step < 0 ? this.#indexOf(id) - 1 : this.#indexOf(id + 1);
    while (this.#list[at] && !isListed(this.#list[at])) at += step;
    return this.#list[at];
  }

  /** The text that a student has on either side of a span. */
  around(first, last) {
    const [start, stop] = [this.#indexOf(first), this.#indexOf(last + 1)];
    return [textOf(this.#list.slice(Math.max(0, start - 6), start)), textOf(this.#list.slice(stop, stop + 6))];
  }

  #indexOf(id) {
    let [low, high] = [0, this.#list.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#list[middle].id < id) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

export const isPunctuation = (entry) => entry.kind === "speech" && /^\p{P}+$/u.test(entry.text);

/** Not what went into a longer correction, an undone insertion, or a mark that the box left out. */
export const isListed = (entry) =>
  !entry.absorbed && entry.text !== "" && !(entry.dropped && entry.version === 0 && isPunctuation(entry));

export const textOf = (entries) => entries.map((entry) => (entry.dropped ? "" : entry.text)).join("");
