// One past lecture: reading it, listening to it, correcting it and saving it.

import { api } from "/static/shared/api.js";
import { byId, el, flash } from "/static/shared/dom.js";
import { onEnter } from "/static/shared/ime.js";
import { t } from "/static/shared/words.js";

const FORMATS = ["txt", "srt", "vtt", "html", "jsonl"];
const LEAD_IN_SECONDS = 0.8;
// The box sends a minute at a time.
const PIECE_SECONDS = 60;

const player = byId("player");
const dialog = byId("correction");
const form = dialog.querySelector("form");
let lecture;
let phrases = [];
let chosen;
let playingFrom = 0;
let playing;

export function clockTime(seconds) {
  const [hours, minutes, rest] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  return `${hours}:${String(minutes).padStart(2, "0")}:${String(rest).padStart(2, "0")}`;
}

export function closeLecture() {
  player.pause();
  byId("lecture").hidden = player.hidden = true;
}

export async function showLecture(id, at, titleOf, coordinator) {
  lecture = await api("GET", `/api/archive/lectures/${id}`);
  const editable = coordinator && lecture.ended;
  byId("correctable").hidden = !editable;
  phrases = [];
  byId("lecture-title").textContent = titleOf(lecture);
  Object.assign(byId("notice"), { textContent: lecture.notice, lang: lecture.language });
  Object.assign(byId("transcript"), { lang: lecture.language, className: editable ? "editable" : "" });
  byId("transcript").replaceChildren(...lecture.paragraphs.map(paragraphOf));
  byId("listen").hidden = !lecture.has_sound;
  byId("lecture").hidden = false;
  showExports();
  const found = phrases.find((phrase) => phrase.id === at);
  // One phrase is in the tab order, and the arrow keys move on from it.
  if (editable && phrases.length) (found ?? phrases[0]).element.tabIndex = 0;
  if (!found) return scrollTo(0, 0);
  found.element.classList.add("found");
  found.element.scrollIntoView({ block: "center" });
  if (lecture.has_sound) cue(found.start - LEAD_IN_SECONDS);
}

function paragraphOf(rows) {
  const spans = rows.map(([id, text, start, version, raw]) => {
    phrases.push({ id, start, version, raw, element: el("span", { "data-id": id, class: raw !== null && "corrected" }, text) });
    return phrases.at(-1).element;
  });
  const start = rows[0][2];
  const time = lecture.has_sound
    ? el("button", { class: "time", onclick: () => play(start - LEAD_IN_SECONDS) }, clockTime(start))
    : el("span", { class: "time" }, clockTime(start));
  return el("p", {}, time, el("span", {}, ...spans));
}

function showExports() {
  const notice = Number(byId("with-notice").checked);
  byId("notice").hidden = !notice;
  byId("exports").replaceChildren(...FORMATS.map((format) =>
    el("a", { class: "button", download: true, href: `/api/archive/lectures/${lecture.id}/export?format=${format}&notice=${notice}` }, format)));
}

function cue(seconds) {
  playingFrom = Math.max(0, seconds);
  player.src = `/api/archive/lectures/${lecture.id}/sound?ms=${Math.round(playingFrom * 1000)}`;
  player.hidden = false;
}

function play(seconds) {
  cue(seconds);
  // A failure is reported by the error event, and being cut short by the next piece is none.
  player.play().catch(() => {});
}

function markPlaying() {
  const now = phrases.findLast(({ start }) => start <= playingFrom + player.currentTime);
  playing?.element.classList.remove("playing");
  now?.element.classList.add("playing");
  playing = now;
}

function choose(event) {
  const at = phrases.findIndex(({ element }) => element === event.target);
  if (at < 0 || !byId("transcript").classList.contains("editable")) return;
  const neighbour = phrases[at + { ArrowLeft: -1, ArrowRight: 1 }[event.key]];
  if (neighbour) {
    event.target.removeAttribute("tabindex");
    neighbour.element.tabIndex = 0;
    neighbour.element.focus();
  } else if (event.key === "Enter" || (event.type === "click" && getSelection().isCollapsed)) {
    event.preventDefault();
    chosen = phrases[at];
    form.elements.text.value = chosen.element.textContent.trim();
    byId("correction-error").textContent = "";
    byId("heard").textContent = chosen.raw ? t(`認識結果：${chosen.raw}`, `Recognised as: ${chosen.raw}`) : "";
    dialog.showModal();
  }
}

async function correct(event) {
  event.preventDefault();
  try {
    const change = { text: form.elements.text.value, version: chosen.version };
    const { text, version, raw } = await api("PUT", `/api/archive/lectures/${lecture.id}/entries/${chosen.id}`, change);
    [chosen.element.textContent, chosen.version, chosen.raw] = [text, version, raw];
    chosen.element.classList.toggle("corrected", raw !== null);
    dialog.close();
  } catch (error) {
    byId("correction-error").textContent = error.message;
  }
}

for (const event of ["click", "keydown"]) byId("transcript").addEventListener(event, choose);
onEnter(form.elements.text, () => form.requestSubmit());
form.addEventListener("submit", correct);
byId("correction-cancel").addEventListener("click", () => dialog.close());
byId("listen").addEventListener("click", () => play(chosen.start - LEAD_IN_SECONDS));
byId("with-notice").addEventListener("change", showExports);
byId("print").addEventListener("click", () => print());
player.addEventListener("timeupdate", markPlaying);
player.addEventListener("ended", () => player.duration > PIECE_SECONDS - 0.1 && play(playingFrom + PIECE_SECONDS));
player.addEventListener("error", () => {
  player.hidden = true;
  flash(t("その時刻の音声はありません。", "No sound was kept of that moment."));
});
