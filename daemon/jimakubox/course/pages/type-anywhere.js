// The editor types the right word, and it lands on the recent phrase that sounds like it.

import { api } from "/static/shared/api.js";
import { button, byId, el, flash, setText } from "/static/shared/dom.js";
import { belongsToIme, onEnter } from "/static/shared/ime.js";
import { t } from "/static/shared/words.js";

const LONGEST_WORD = 60;
const TIMEOUT_MS = 1500;
const LANDS = t("正しい語を入力すると、音の似た所に入ります", "Type the right word: it lands where it sounds alike");
const OFFERED = t("音の似た所があれば、ここに出ます。タップで直せます", "A place that sounds alike appears here. Tap it to fix that");

export function attach(page) {
  document.head.append(el("link", { rel: "stylesheet", href: "/static-course/type-anywhere.css" }));
  const hint = el("p", { id: "landing-hint", class: "quiet" });
  const [tapIt, old, fresh] = [el("small", {}, t("タップで", "Tap for")), el("del"), el("ins")];
  const preview = el("button", { id: "landing", class: "button", onclick: land }, tapIt, el("span", {}, old, "→", fresh));
  const next = el("button", { class: "button", "aria-label": t("次の場所", "Next place"), onclick: showNext });
  const append = button(t("末尾へ", "Append"), appendInstead);
  const addTerm = button(t("用語登録", "Add term"), termDialog(page));
  page.slot.append(hint, preview, next, append, addTerm);

  // The text that `landings` are for.
  let answered = "";
  let landings = [];
  let chosen = 0;
  // Text whose Enter came before the answer.
  let entered = "";
  let asking = false;
  let appending = false;

  const typed = () => page.field.value.trim();
  const wanted = (text) => text.length > 0 && text.length <= LONGEST_WORD;
  const current = () => (answered === typed() ? landings[chosen] : undefined);

  // One request at a time, and then another if the text has changed meanwhile.
  async function ask() {
    if (asking) return;
    asking = true;
    while (answered !== typed()) {
      const text = typed();
      landings = wanted(text) ? await api("POST", "/api/landings", { text }, TIMEOUT_MS).catch(() => []) : [];
      [answered, chosen] = [text, 0];
    }
    asking = false;
    if (entered && entered === typed() && !current()?.close && !page.inFocus) appendInstead();
    entered = "";
    draw();
  }

  function draw() {
    const landing = current();
    // Otherwise Enter belongs to the phrase in focus, or adds the text at the end.
    const landsOnEnter = !page.inFocus && !page.status.manual;
    setText(hint, landsOnEnter ? LANDS : OFFERED);
    hint.hidden = addTerm.hidden = Boolean(landing);
    preview.hidden = !landing;
    next.hidden = !landing || landings.length < 2;
    append.hidden = !landing?.close || !landsOnEnter;
    page.preview(landing?.seen.map(([id]) => id) ?? []);
    if (!landing) return;
    const onEnter = landing.close && landsOnEnter;
    setText(next, `${chosen + 1}/${landings.length}`);
    preview.dataset.onEnter = onEnter;
    tapIt.hidden = onEnter;
    setText(old, landing.old);
    setText(fresh, landing.new);
  }

  function showNext() {
    chosen = (chosen + 1) % landings.length;
    // A place that the editor has stepped to is meant, however it sounds.
    landings[chosen].close = true;
    draw();
  }

  function fill(text) {
    page.field.value = text;
    page.field.dispatchEvent(new Event("input"));
  }

  function land() {
    const landing = current();
    if (!landing) return;
    page.replace(landing.seen, landing.text);
    fill("");
  }

  function appendInstead() {
    appending = true;
    byId("send").click();
    appending = false;
  }

  page.intercept((text) => {
    if (appending || page.status.manual || !wanted(text)) return false;
    // Nothing lands unseen. The text comes back, to be previewed or else appended.
    if (answered !== text) queueMicrotask(() => fill((entered = text)));
    else if (!current()?.close) return false;
    else land();
    return true;
  });
  for (const event of ["input", "change"]) page.field.addEventListener(event, ask);
  addEventListener("keydown", (event) => {
    if (belongsToIme(event)) return;
    const action = event.altKey && { Enter: land, KeyT: () => addTerm.click() }[event.code];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }, true);
  // The focus may have moved. New text is drawn when its answer comes.
  page.onDraw(() => answered === typed() && draw());
  draw();
  ask();
}

/** Returns the function that opens it. */
function termDialog(page) {
  const field = (name, label, attributes) =>
    el("label", {}, label, el("input", { name, class: "field", autocomplete: "off", ...attributes }));
  const problem = el("p", { class: "error", role: "alert" });
  const form = el("form", { class: "stack", onsubmit },
    el("h2", { id: "term-title" }, t("用語を登録", "Add a term")),
    field("text", t("表記", "Term"), { required: true, maxlength: LONGEST_WORD }),
    field("reading", t("読み（なくても可）", "Sounds like (optional)"), { maxlength: 120 }),
    problem,
    el("div", { class: "row" },
      button(t("キャンセル", "Cancel"), () => dialog.close(), "push"),
      el("button", { class: "button primary" }, t("登録", "Add"))));
  const dialog = el("dialog", { "aria-labelledby": "term-title" }, form);
  document.body.append(dialog);
  for (const input of form.querySelectorAll("input")) onEnter(input, () => form.requestSubmit());

  async function onsubmit(event) {
    event.preventDefault();
    try {
      await api("POST", "/api/terms", Object.fromEntries(new FormData(form)));
      dialog.close();
      flash(t("次の語句から反映されます", "It applies from the next phrase"));
    } catch (error) {
      problem.textContent = error.message;
    }
  }

  return () => {
    if (dialog.open) return;
    form.reset();
    problem.textContent = "";
    form.elements.text.value = page.field.value.trim();
    dialog.showModal();
  };
}
