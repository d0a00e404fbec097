// Runs before a page's own scripts, so that a machine that stalls trips none of its time-outs.
(() => {
  const { now } = Date;
  const { abort } = AbortController.prototype;
  const stoppedAt = now();
  // Only a test of a dead connection sets this.
  window.impatient = false;
  Date.now = () => (window.impatient ? now() : stoppedAt);
  AbortController.prototype.abort = function (reason) {
    if (window.impatient) abort.call(this, reason);
  };

  // A message may have come and gone before the test looks.
  window.flashed = "";
  new MutationObserver((changes) => {
    for (const { target } of changes) if (target.id === "flash") window.flashed += target.textContent;
  }).observe(document, { childList: true, subtree: true });
})();
