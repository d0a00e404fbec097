// The student's page.

import { byId, flash, setText } from "../shared/dom.js";
import { askFor, hasRole, signIn } from "../shared/gate.js";
import { Link } from "../shared/link.js";
import { t, translatePage } from "../shared/words.js";
import { Captions } from "./captions.js";
import { showBacklog, showCorrection, showState } from "./notices.js";
import { preferences, setUpPreferences } from "./preferences.js";
import { columnsIn } from "./rows.js";

const RESHAPE_MS = 200;
// A whole class may be waiting for its lecture, all through one router.
const WAITING_MS = 1500;

let state = { lecture: null, language: "ja" };
let standing = "waiting";
let shape = "";
let oldestRedrawn = 0;
let reshapeTimer;

const captions = new Captions((before) => link.send({ type: "older", before }));
const show = () => showState(state, standing, captions);

const handlers = {
  state(message) {
    state = message;
    for (const id of ["lines", "draft", "corrections"]) byId(id).lang = state.language;
    reshapeSoon();
  },
  snapshot(message) {
    byId("stage").dataset.method = message.method;
    setText(byId("draft"), "");
    oldestRedrawn = message.lines[0]?.[0] ?? 0;
    captions.snapshot(message);
    showBacklog(message.backlog);
  },
  lines({ lines, corrections, backlog }) {
    // Judged before the redraw: what matters is whether the student could see it change.
    const missed = corrections.filter(([entry]) => captions.scrolledAway(entry));
    captions.update(lines);
    for (const [entry, before, after] of missed) {
      showCorrection(before, after);
      if (entry < oldestRedrawn || !lines.length) captions.mend(entry, after);
    }
    showBacklog(backlog);
  },
  older: (message) => captions.older(message),
  draft: ({ text }) => setText(byId("draft"), text),
};

const link = new Link({
  path: () => `/ws/viewer?${(shape = currentShape())}`,
  receive(message) {
    handlers[message.type]?.(message);
    show();
  },
  changed(up) {
    standing = up ? "up" : "down";
    show();
  },
  async closed(session) {
    const refused = session && !hasRole(session, "viewer");
    standing = refused ? "waiting" : "down";
    show();
    if (refused && !session.knows_a_code) {
      await askFor("viewer", t("ルームコードが変わりました。", "The room code has changed."));
    } else if (refused) {
      await new Promise((resume) => setTimeout(resume, WAITING_MS));
    }
  },
});

function currentShape() {
  const columns = columnsIn(byId("lines"), state.language);
  return `columns=${columns}&method=${preferences.method}&furigana=${Number(preferences.furigana)}`;
}

function reshapeSoon() {
  clearTimeout(reshapeTimer);
  reshapeTimer = setTimeout(() => link.up && currentShape() !== shape && link.connect(), RESHAPE_MS);
}

function reshape(change) {
  captions.reshape(change);
  reshapeSoon();
}

translatePage();
setUpPreferences(reshape);
addEventListener("resize", () => reshape(() => {}));
byId("missed").addEventListener("click", () => {
  captions.markEnd();
  const told = link.send({ type: "missed", entry: captions.lastEntry }) && state.editors > 0;
  flash(told ? t("修正者に伝えました", "The editor has been told") : t("修正者はいません。しおりを置きました", "No editor is here. Your place is marked"));
});
byId("other-code").addEventListener("click", () => askFor("viewer"));

await signIn("viewer");
show();
link.connect();
