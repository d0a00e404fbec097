// The editor's page.

import { attachModules, reasonIn } from "../shared/api.js";
import { byId, flash } from "../shared/dom.js";
import { askFor, hasRole, signIn } from "../shared/gate.js";
import { Link } from "../shared/link.js";
import { say, t, translatePage } from "../shared/words.js";
import { addCandidateButtons, showDesk, showTimeLeft } from "./desk-view.js";
import { Desk } from "./desk.js";
import { Entries } from "./entries.js";
import { setUpKeys } from "./keys.js";
import { Outbox } from "./outbox.js";
import { replay } from "./replay.js";
import { setUpDialog, showSetup } from "./setup.js";
import { showBanners, showStatus, showVitals } from "./status-bar.js";
import { Transcript } from "./transcript.js";
import { testimony, witness } from "./witness.js";

const TICK_MS = 100;
const MISSED_MS = 8000;

let status = { faults: [], editors: [], courses: [] };
let vitals = { shift: 0 };
let holds = [];
// The lecture's time less this page's, in seconds.
let clockOffset = 0;
let missedUntil = 0;
let lost = false;
let heldStillAt;
// What attached features draw whenever the desk is drawn.
const alsoDrawn = [];

const handlers = {
  welcome: ({ you }) => (desk.you = you),
  snapshot(message) {
    holds = message.holds;
    entries.reset(message.entries);
    transcript.redraw(message.more);
    transcript.showDraft("");
    desk.resume(message.lecture);
    outbox.resend();
  },
  entries(message) {
    transcript.update(message.entries);
    desk.review();
  },
  older(message) {
    entries.reset([...message.entries.filter(({ id }) => id < entries.all[0].id), ...entries.all]);
    transcript.redraw(message.more);
  },
  status(message) {
    showStatus(message, status, desk.you);
    showSetup((status = message));
    desk.review();
  },
  vitals: (message) => showVitals((vitals = message), status, desk.you),
  draft: ({ text }) => transcript.showDraft(text),
  done(answer) {
    const edit = outbox.settle(answer.request);
    const changed = t("先に変更されていました。いまの文を確かめて、もう一度どうぞ", "That had changed. Look at it, then send again");
    if (edit && (answer.stale || answer.error)) desk.refused(edit, reasonIn(answer) ?? changed);
    else if (edit?.type === "undo") desk.undone(entries.all.filter(({ request }) => request === edit.request));
  },
  missed({ entry }) {
    missedUntil = Date.now() + MISSED_MS;
    transcript.mark("missed", entry === null ? [] : entries.between(entry - 6, entry).map(({ id }) => id));
  },
  flash: (wording) => flash(say(wording)),
  refused: (refusal) => flash(reasonIn(refusal), 4),
};

const link = new Link({
  path: () => `/ws/editor${testimony()}`,
  receive(message) {
    if (message.now !== undefined) clockOffset = message.now - performance.now() / 1000;
    witness(message);
    handlers[message.type]?.(message);
  },
  changed: (up) => (lost = !up),
  async closed(session) {
    lost = true;
    if (session && !hasRole(session, "editor")) {
      await askFor("editor", t("この端末の登録は無効になりました。", "This device is no longer paired."));
    }
  },
});
const entries = new Entries();
const outbox = new Outbox(link);
const transcript = new Transcript(entries, {
  pick: (id, extend) => desk.pick(id, extend),
  askOlder: (before) => send({ type: "older", before }),
});
const desk = new Desk({ entries, outbox, link, changed: draw });

function send(message) {
  if (!link.send(message)) flash(t("接続が切れています", "Not connected"));
}

function draw() {
  const ids = desk.selected.map(({ id }) => id);
  showDesk(desk, entries, status);
  transcript.mark("selected", ids);
  const chosen = desk.focus?.byHand ? ids[0] : undefined;
  if (chosen !== heldStillAt) transcript.holdStillAt((heldStillAt = chosen));
  for (const drawMore of alsoDrawn) drawMore();
  drawTimed();
}

function drawTimed() {
  showTimeLeft(desk, performance.now() / 1000 + clockOffset, holds);
  const missed = Date.now() < missedUntil;
  if (!missed) transcript.mark("missed", []);
  showBanners({ status, vitals, up: !lost, desk, send, missed });
}

const buttons = {
  accept: () => desk.accept(),
  drop: () => desk.drop(),
  send: () => desk.submit(),
  copy: () => desk.amend(),
  insert: () => desk.toggleInserting(),
  cancel: () => desk.cancel(),
  undo: () => desk.post({ type: "undo" }),
  "extend-back": () => desk.step(-1, true),
  "extend-on": () => desk.step(1, true),
  replay() {
    desk.pick(desk.selected[0].id, true);
    replay(desk.selected);
  },
  "hand-off": () => send({ type: status.holder === desk.you ? "hand_off" : "take_seat" }),
  pause: () => send({ type: "pause", on: !status.paused }),
  start: () => send({ type: "start" }),
  manual() {
    send({ type: "manual", on: !status.manual });
    desk.field.focus();
  },
};

function keepAboveKeyboard() {
  // Safari lays its on-screen keyboard over the page instead of resizing it.
  const zoomed = visualViewport.scale > 1.01;
  byId("app").style.setProperty("--height", zoomed ? "100%" : `${visualViewport.height}px`);
  byId("app").style.setProperty("--top", zoomed ? "0" : `${visualViewport.offsetTop}px`);
}

translatePage();
addCandidateButtons((index) => desk.choose(index));
for (const [id, action] of Object.entries(buttons)) byId(id).addEventListener("click", action);
for (const button of document.querySelectorAll("[data-cue]")) {
  button.addEventListener("click", () => desk.post({ type: "cue", cue: button.dataset.cue }));
}
// A tap must not take the focus from the field, which would close the keyboard and commit the IME.
byId("app").addEventListener("mousedown", (event) => {
  if (event.target.closest("button, .phrase")) event.preventDefault();
});
for (const event of ["resize", "scroll"]) visualViewport.addEventListener(event, keepAboveKeyboard);
setUpKeys(desk);
setUpDialog(send);

await signIn("editor");
showDesk(desk, entries, status);
link.connect();
if (matchMedia("(hover: hover)").matches) desk.field.focus();
setInterval(() => (desk.focus?.lapsedAt ? desk.review() : drawTimed()), TICK_MS);
await attachModules("editor", {
  slot: byId("slot"),
  setup: byId("extras"),
  field: desk.field,
  intercept: (interceptor) => desk.interceptors.push(interceptor),
  onDraw: (drawMore) => alsoDrawn.push(drawMore),
  replace: (seen, text) => desk.post({ type: "replace", seen, text, typed: true }),
  preview: (ids) => transcript.mark("previewed", ids),
  get inFocus() {
    return desk.focus !== null;
  },
  get status() {
    return status;
  },
});
