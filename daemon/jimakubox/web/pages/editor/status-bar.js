// The top bar, and the banners that lie over the transcript.

import { button, byId, el, flash, setText } from "../shared/dom.js";
import { keeping, say, t } from "../shared/words.js";

const SHIFT_SECONDS = 15 * 60;
const SNOOZE_SECONDS = 5 * 60;

let drawn = "";
let nudgeAt = SHIFT_SECONDS;
let wantsNoCourse = false;

export function showVitals({ level, delay, shift }, status, you) {
  byId("level").firstChild.style.transform = `scaleX(${level})`;
  byId("level").setAttribute("aria-valuenow", level);
  setText(byId("delay"), delay === null ? "–" : `${delay.toFixed(1)}${t("秒", " s")}`);
  const minutes = t(`${Math.floor(shift / 60)}分`, `${Math.floor(shift / 60)} min`);
  const holder = status.holder === you ? t("あなた", "You") : status.seat;
  setText(byId("seat"), holder ? `${holder} ${minutes}` : t("なし", "Nobody"));
}

export function showStatus(status, before, you) {
  const running = status.lecture_id !== null;
  const mine = status.holder === you;
  const state = running ? t("講義中", "Live") : t("開始前", "Not started");
  setText(byId("title"), status.course_name ?? t(`${state}（科目なし）`, `${state}, no course`));
  // A narrow screen cuts the line short, so recording comes first.
  const notes = [running && status.keeps_sound && t("録音中。", "Recording. "), status.demo && t("デモ（合成音声）。", "Demo, synthetic voice. "), keeping(status)];
  setText(byId("subtitle"), notes.filter(Boolean).join(""));
  byId("lamp").dataset.state = status.faults.length || status.paused ? "trouble" : running ? "live" : "idle";
  const alone = status.editors.length < 2;
  setText(byId("hand-off"), !mine ? t("担当する", "Take seat") : alone ? t("席を外す", "Step away") : t("交代", "Hand off"));
  byId("pause").setAttribute("aria-pressed", status.paused);
  byId("manual").setAttribute("aria-pressed", status.manual);
  byId("idle").hidden = running;
  const starts = t("話が始まると、講義は自動で始まります。", "The lecture starts by itself when someone speaks.");
  setText(byId("idle-text"), status.starts_on_speech ? starts : t("いまは字幕を出していません。", "Nothing is being captioned."));
  byId("reading").lang = byId("text").lang = status.language;
  if (before.lecture_id && !running) wantsNoCourse = false;
  if (before.handoffs !== undefined && status.holder !== before.holder) {
    nudgeAt = SHIFT_SECONDS;
    if (mine) flash(t("あなたが担当です", "You have the seat"));
    else if (status.seat) flash(t(`担当は ${status.seat} になりました`, `${status.seat} has the seat`));
    else flash(t("担当なし：確認せずに表示します", "Unattended: nothing is held"));
  }
}

export function showBanners({ status, vitals, up, desk, send, missed }) {
  const mine = status.holder === desk.you;
  const banners = [];
  const add = (calm, title, text, ...actions) => banners.push({ calm, title, text, actions });
  if (!up) {
    add(false, t("接続が切れました。つなぎ直しています…", "Connection lost. Reconnecting…"), t("入力した内容は、つながり次第送ります。", "Your edits will be sent when it is back."));
  }
  if (status.paused) {
    add(false, t("一時停止中", "Paused"), t("音声は字幕にならず、保存もされません。", "Nothing heard is shown or kept."), [t("再開", "Resume"), () => send({ type: "pause", on: false })]);
  }
  if (status.interrupted) {
    const course = status.interrupted.course ?? t("科目なし", "no course");
    const answer = (on) => () => send({ type: "go_on", on });
    add(true, t(`途中で止まった講義があります（${course}）`, `A lecture was cut short (${course})`), t("いまの講義はその続きですか？", "Is this the same lecture?"),
      [t("続きです", "Go on with it"), answer(true)], [t("別の講義です", "No, a new one"), answer(false)]);
  }
  for (const { code, problem, remedy } of status.faults) {
    const byHand = ["collapsed", "recogniser-failed"].includes(code) && !status.manual;
    add(false, say(problem), say(remedy), ...(byHand ? [[t("手入力", "Type all"), () => send({ type: "manual", on: true })]] : []));
  }
  if (status.courses.length && status.course_id === null && !status.interrupted && !wantsNoCourse) {
    const why = t("選ぶまで、科目のコードで待っている学生には字幕が届きません。", "Until then, students who have the course's code get no captions.");
    add(true, t("科目を選んでください", "Choose the course"), why,
      [t("選ぶ", "Choose"), () => byId("open-setup").click()], [t("科目なし", "No course"), () => (wantsNoCourse = true)]);
  }
  if (["starting", "played"].includes(status.notice?.code)) add(true, say(status.notice.text), "");
  if (missed) add(false, t("学生が「今のがわからない」を押しました", "A student missed that"), t("点線で囲んだあたりです。", "It is about where the dashed outline is."));
  if (mine && status.away) {
    add(true, t("操作がないため、確認せずに表示しています", "You seem to be away, so nothing is held"), "", [t("戻りました", "I am here"), () => send({ type: "touch" })]);
  }
  if (mine && vitals.shift >= nudgeAt) {
    add(true, t("担当して15分を過ぎました", "You have had the seat for over 15 minutes"), t("交代できるなら交代しましょう。", "Hand off if you can."), [t("あとで", "Later"), () => (nudgeAt = vitals.shift + SNOOZE_SECONDS)]);
  }
  if (status.method === "edited" && mine) {
    add(true, t("確認済みの文だけ表示しています", "Students see only what you pass"), "", [t("すべて通す", "Pass all"), () => desk.acceptAll()]);
  }
  desk.setAside.forEach((text, index) => {
    add(true, t("未送信の入力", "Not sent"), text, [t("使う", "Use"), () => desk.takeBack(index, true)], [t("捨てる", "Discard"), () => desk.takeBack(index, false)]);
  });

  if (JSON.stringify(banners) === drawn) return;
  drawn = JSON.stringify(banners);
  byId("banners").replaceChildren(
    ...banners.map(({ calm, title, text, actions }) =>
      el("div", { class: calm ? "banner calm" : "banner" }, el("p", {}, el("b", {}, title), text), ...actions.map(([label, act]) => button(label, act)))),
  );
}
