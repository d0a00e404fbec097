// Draws the desk: the phrase in focus, its time left, its candidates and the buttons.

import { byId, el, setText } from "../shared/dom.js";
import { t } from "../shared/words.js";
import { wording } from "./desk.js";

const CANDIDATES = 5;
const NEED_FOCUS = ["accept", "drop", "replay", "extend-back", "extend-on", "copy", "insert", "cancel"];

export function addCandidateButtons(choose) {
  for (let index = 0; index < CANDIDATES; index++) {
    const attributes = { class: "button", onclick: () => choose(index), "aria-keyshortcuts": `F${index + 1}` };
    byId("candidates").append(el("button", attributes, el("span"), el("kbd", {}, `F${index + 1}`)));
  }
}

export function showDesk(desk, entries, status) {
  const selected = desk.selected;
  const text = wording(selected);
  const [before, after] = text ? entries.around(selected[0].id, selected.at(-1).id) : ["", ""];
  const checking = selected.some((entry) => entry.queued_for);
  const inserting = Boolean(desk.focus?.inserting);
  const replacing = Boolean(text) && desk.typing && !inserting;
  const allDropped = selected.length > 0 && selected.every((entry) => entry.dropped);

  byId("focus").dataset.kind = !text ? "none" : checking && !inserting ? "check" : "chosen";
  setText(byId("focus-label"), labelFor({ text, checking, inserting, replacing, allDropped, byHand: desk.focus?.byHand }));
  setText(byId("before"), before);
  setText(byId("after"), after);
  setText(byId("phrase"), text || restingText(desk, status));
  byId("phrase").classList.toggle("long", widthOf(text) > 22);
  byId("phrase").classList.toggle("replaced", replacing);
  const waiting = desk.queue.filter((entry) => !selected.includes(entry)).length;
  setText(byId("waiting"), waiting ? t(`あと ${waiting} 件`, `${waiting} more`) : "");

  const candidates = selected.length === 1 ? selected[0].candidates : [];
  [...byId("candidates").children].forEach((button, index) => {
    const candidate = candidates[index]?.trim() ?? "";
    setText(button.firstChild, candidate);
    button.setAttribute("aria-label", candidate || t("候補なし", "No candidate"));
    button.disabled = !candidate;
    button.classList.toggle("long", widthOf(candidate) > 16);
  });

  for (const id of NEED_FOCUS) byId(id).disabled = !text;
  byId("send").disabled = !desk.typing;
  byId("insert").setAttribute("aria-pressed", inserting);
  setText(byId("accept-label"), allDropped ? t("戻す", "Restore") : t("このまま", "Accept"));
  const hint = !text && mayLand(desk, status) ? t("正しい語や、抜けた文を入力", "Type the right word, or missed speech")
    : !text ? t("入力すると末尾に追加", "Type to add at the end")
    : inserting ? t("抜けた言葉を入力", "Type what was missed")
    : t("入力すると置き換え", "Type to replace it");
  if (desk.field.placeholder !== hint) desk.field.placeholder = hint;
}

/** `holds` is the seconds allowed for a phrase that is untouched, and for one in hand. */
export function showTimeLeft(desk, now, holds) {
  const entry = desk.selected.find(({ held }) => held);
  const allowed = entry ? holds[Number(desk.holds(entry))] : 1;
  const left = entry ? Math.max(0, entry.end + allowed - now) : 0;
  setText(byId("time-left"), entry ? t(`残り ${Math.ceil(left)} 秒`, `${Math.ceil(left)} s left`) : "");
  byId("time-bar").style.transform = `scaleX(${Math.min(1, left / allowed)})`;
}

const mayLand = (desk, status) => desk.interceptors.length > 0 && !status.manual;

const widthOf = (text) => [...text].reduce((sum, character) => sum + (character > "\u2e7f" ? 2 : 1), 0);

function labelFor({ text, checking, inserting, replacing, allDropped, byHand }) {
  if (!text) return "";
  if (inserting) return t("この後に挿入", "Insert after this");
  if (replacing) return t("送信すると、この全体が置き換わります", "Send replaces all of this");
  if (checking) return t("確認してください", "Check this");
  if (allDropped) return t("消した語", "Dropped");
  return byHand ? t("選択中", "Selected") : t("未確認のまま表示済み（まだ直せます）", "Shown unchecked; you can still fix it");
}

function restingText(desk, status) {
  if (desk.typing && mayLand(desk, status)) return t("音の似た所があればそこへ、なければ末尾に入ります", "It lands where it sounds alike, or else at the end");
  if (desk.typing) return t("入力中の文は末尾に追加されます", "What you type goes at the end");
  if (status.manual) return t("手入力中：聞こえたことを入力して Enter", "Type what you hear, then Enter");
  if (status.holder !== desk.you) return t("担当ではありません。字幕はいつでも直せます", "You do not have the seat. You can still fix any phrase");
  return t("確認待ちはありません。誤りはタップして直せます", "Nothing to check. Tap any phrase to fix it");
}
