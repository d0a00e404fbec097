// Editing from a keyboard alone. The focus stays in the text field throughout.

import { byId, el } from "../shared/dom.js";
import { belongsToIme } from "../shared/ime.js";
import { t } from "../shared/words.js";

const HELP = [
  ["Enter", t("このまま／入力した文を送信", "Accept, or send what is typed")],
  ["F1–F5, Alt+1–5", t("候補を選ぶ", "Pick a candidate")],
  ["Del, Alt+Backspace", t("消す", "Drop")],
  ["← →", t("前後の語を選ぶ（Shift で広げる）", "Select a phrase; Shift extends")],
  ["↑", t("一部直す", "Amend the phrase")],
  ["↓", t("聞く", "Listen")],
  ["Shift+Enter", t("後に挿入", "Insert after")],
  ["Ctrl+Enter", t("確認待ちをすべて通す", "Pass all that is waiting")],
  ["Alt+Enter", t("音の似た語に入力を当てる", "Put the typed word on the phrase that sounds like it")],
  ["Alt+T", t("用語を登録", "Add a term")],
  ["Ctrl+Z", t("元に戻す", "Undo")],
  ["Esc", t("選択解除", "Deselect")],
  ["Alt+6–9", t("笑い・動画・聞き取れず・質問", "Laughter, video, inaudible, question")],
  ["Alt+H, P, M", t("交代・一時停止・手入力", "Hand off, pause, type all")],
];
const MAY_REPEAT = /Arrow(Left|Right)$/;

export function setUpKeys(desk) {
  const press = (id) => () => byId(id).click();
  const always = {
    Enter: () => desk.submit(),
    "Shift+Enter": () => (desk.typing ? desk.submit(true) : desk.toggleInserting()),
    "Ctrl+Enter": () => desk.acceptAll(),
    Escape: () => desk.cancel(),
    ArrowDown: press("replay"),
    "Alt+KeyH": press("hand-off"),
    "Alt+KeyP": press("pause"),
    "Alt+KeyM": press("manual"),
  };
  [...byId("candidates").children].forEach((_, index) => {
    always[`F${index + 1}`] = always[`Alt+Digit${index + 1}`] = () => desk.choose(index);
  });
  document.querySelectorAll("[data-cue]").forEach((button, index) => {
    always[`Alt+Digit${index + 6}`] = () => button.click();
  });
  // With text in the field, these keys are for editing that text.
  const whenEmpty = {
    Delete: () => desk.drop(),
    "Alt+Backspace": () => desk.drop(),
    ArrowLeft: () => desk.step(-1, false),
    ArrowRight: () => desk.step(1, false),
    "Shift+ArrowLeft": () => desk.step(-1, true),
    "Shift+ArrowRight": () => desk.step(1, true),
    ArrowUp: () => desk.amend(),
    "Ctrl+KeyZ": press("undo"),
  };

  document.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || belongsToIme(event) || byId("app").hidden || byId("setup").open) return;
    if (event.target !== desk.field && event.target.matches("input, select, textarea")) return;
    if (event.key === "Enter" && event.target.matches("button, a")) return;
    const chord = chordOf(event);
    const action = always[chord] ?? (desk.typing ? undefined : whenEmpty[chord]);
    if (action) {
      event.preventDefault();
      if (!event.repeat || MAY_REPEAT.test(chord)) action();
    } else if (!event.target.matches("button") && (event.key.length === 1 || event.key === "Process") && !chord.includes("Ctrl")) {
      desk.field.focus();
    }
  });
  byId("keys").append(...HELP.flatMap(([keys, text]) => [el("dt", {}, keys), el("dd", {}, text)]));
}

function chordOf(event) {
  const control = event.ctrlKey || event.metaKey;
  // On a Mac, Alt changes the character, so letters and digits go by their place on the keyboard.
  const key = (control || event.altKey) && /^(Key|Digit)/.test(event.code) ? event.code : event.key;
  return [control && "Ctrl", event.altKey && "Alt", event.shiftKey && "Shift", key].filter(Boolean).join("+");
}
