// Everything around the captions that says how things stand. Silence and failure never look alike.

import { byId, el, setText } from "../shared/dom.js";
import { keeping, say, t } from "../shared/words.js";

const CORRECTION_MS = 12000;
const CORRECTIONS_SHOWN = 2;
const CALM = ["paused", "starting", "played"];

/** `link` is "up", "down", or "waiting" for a lecture that this student's code opens. */
export function showState(state, link, captions) {
  const notice = noticeFor(state, link, captions.empty);
  setText(byId("notice"), notice?.text ?? "");
  byId("notice").dataset.calm = notice?.calm ?? false;
  byId("stage").classList.toggle("short", captions.short);

  const live = link === "up" && state.lecture !== null;
  byId("lamp").dataset.state = notice && !notice.calm ? "trouble" : live && !notice ? "live" : "idle";
  setText(byId("title"), state.course ?? (live ? t("講義中", "Live") : "jimakubox"));
  const badges = [
    state.demo && t("デモ（合成音声）", "Demo, synthetic voice"),
    live && state.keeps_sound && t("録音中", "Recording"),
    live && !state.attended && t("修正者なし", "No editor"),
  ];
  setText(byId("badge"), badges.filter(Boolean).join(" · "));

  const kept = link === "up" ? keeping(state) : "";
  const ifBegun = t(
    "もう始まっているなら、修正者の画面にある QR コードを読むか、コードを入力してください。",
    "If it has started, scan the QR code on the editor's screen, or enter its code.",
  );
  setText(byId("keeping"), kept);
  setText(byId("empty-keeping"), link === "waiting" ? ifBegun : kept);
  byId("empty").hidden = !captions.empty;
  const waiting = link === "waiting"
    ? t("この科目の講義が始まると、ここに字幕が出ます", "Captions will appear here when your lecture starts")
    : t("話が始まると、ここに字幕が出ます", "Captions will appear here when someone speaks");
  setText(byId("empty-title"), notice ? "" : waiting);
  byId("missed").disabled = !live;
  byId("missed").hidden = link === "waiting";
  byId("other-code").hidden = link !== "waiting";
}

export function showBacklog(count) {
  setText(byId("backlog"), count ? t(`確認待ち ${count}`, `${count} waiting for the editor`) : "");
}

export function showCorrection(before, after) {
  const line = el(
    "p",
    {},
    el("b", {}, before ? t("訂正", "Correction") : t("追加", "Added")),
    before && `${before} → `,
    el("span", { class: "corrected" }, after || t("（削除）", "(removed)")),
  );
  const list = byId("corrections");
  list.append(line);
  if (list.children.length > CORRECTIONS_SHOWN) list.firstChild.remove();
  setTimeout(() => line.remove(), CORRECTION_MS);
}

function noticeFor(state, link, empty) {
  if (link === "down") return { text: t("接続が切れました。つなぎ直しています…", "Connection lost. Reconnecting…"), calm: false };
  if (link === "waiting" && !empty) {
    const text = t(
      "この講義の字幕は終わりました。まだ続いているなら、いまのコードで入り直してください",
      "These captions have ended. If the lecture goes on, join again with its present code",
    );
    return { text, calm: true };
  }
  const notice = link === "up" && state.notice ? { text: say(state.notice.text), calm: CALM.includes(state.notice.code) } : null;
  if (state.lecture !== null || empty) return notice;
  // The microphone is switched off after most lectures, which must not hide that this one is over.
  const ended = t("講義は終了しました", "The lecture has ended");
  if (!notice || state.notice.code === "played") return { text: ended, calm: true };
  return { ...notice, text: `${ended}${t("。", ". ")}${notice.text}` };
}
