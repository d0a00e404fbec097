// The pages' two languages. Markup is written in Japanese, with the English in data-en attributes.

import { onDevice } from "./storage.js";

export const lang = onDevice.get("lang", navigator.language.startsWith("ja") ? "ja" : "en");

export const say = (wording) => wording[lang];
export const t = (ja, en) => say({ ja, en });

export function translatePage() {
  document.documentElement.lang = lang;
  if (lang === "en") {
    for (const element of document.querySelectorAll("[data-en]")) {
      element.textContent = element.dataset.en;
    }
    for (const element of document.querySelectorAll("[data-en-label]")) {
      element.setAttribute(element.alt ? "alt" : "aria-label", element.dataset.enLabel);
    }
  }
  for (const element of document.querySelectorAll(".other-language")) {
    element.textContent = t("English", "日本語");
    element.lang = t("en", "ja");
    element.addEventListener("click", () => {
      onDevice.set("lang", t("en", "ja"));
      location.reload();
    });
  }
}

export const dateOf = (lecture) =>
  new Date(lecture.started_at * 1000).toLocaleString(lang, { dateStyle: "medium", timeStyle: "short" });

export const spacedCode = (code) => code.replace(/^..../, "$& ");

export const inDays = (days) => (days === 1 ? "1 day" : `${days} days`);

/** What becomes of a lecture's text and sound, for everyone who is in the room. */
export function keeping({ keep_days: days, keeps_sound: sound }) {
  let text = t(`字幕は${days}日間保存されます。`, `Captions are kept for ${inDays(days)}. `);
  if (days === 0) text = t("字幕は講義の終了時に消去されます。", "Captions are erased when the lecture ends. ");
  if (days === null) text = t("字幕は保存されます。", "Captions are kept. ");
  return text + (sound ? t("音声も録音しています。", "Sound is recorded too.") : t("音声は保存しません。", "No sound is kept."));
}

export const METHODS = {
  triage: t("すぐ表示（あやしい語だけ確認後）", "At once; doubtful phrases after a check"),
  edited: t("確認済みの文だけ表示", "Only text that has been passed"),
  draft: t("下書きを灰色で先に表示", "A grey draft first"),
};
