// Keeps a scrolling text at its end, until the reader scrolls back.

const NEAR_END_PX = 12;

export class Follower {
  following = true;
  #scroller;
  #top = 0;

  constructor(scroller, onScroll) {
    this.#scroller = scroller;
    scroller.addEventListener("scroll", () => {
      this.#notice();
      onScroll();
    }, { passive: true });
    new ResizeObserver(() => this.following && this.toEnd()).observe(scroller);
  }

  /** Runs `change`, and then either shows the end or keeps `anchor()`'s element where it was. */
  through(change, anchor) {
    this.#notice();
    const element = this.following ? null : anchor();
    const before = element?.offsetTop;
    change();
    if (this.following) this.toEnd();
    else if (element?.isConnected) this.moveTo(this.#top + element.offsetTop - before);
  }

  toEnd() {
    this.following = true;
    this.#scroller.scrollTop = this.#scroller.scrollHeight;
    this.#top = this.#scroller.scrollTop;
  }

  moveTo(top) {
    // Setting it needlessly would stop a flick that is under way.
    if (Math.abs(top - this.#scroller.scrollTop) >= 1) this.#scroller.scrollTop = top;
    this.#top = this.#scroller.scrollTop;
    this.following = this.#atEnd();
  }

  #atEnd() {
    const { scrollTop, scrollHeight, clientHeight } = this.#scroller;
    return scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
  }

  #notice() {
    const top = this.#scroller.scrollTop;
    if (this.#atEnd()) this.following = true;
    else if (top < this.#top) this.following = false;
    this.#top = top;
  }
}
