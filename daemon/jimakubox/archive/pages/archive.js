// The archive's page: the list of lectures, search, and the backup. The address says what is shown.

import { detail, fill } from "/static/coordinator/parts.js";
import { api } from "/static/shared/api.js";
import { byId, el, flash } from "/static/shared/dom.js";
import { onEnter } from "/static/shared/ime.js";
import { dateOf, t, translatePage } from "/static/shared/words.js";
import { clockTime, closeLecture, showLecture } from "./transcript.js";

const SEARCH_TIMEOUT_MS = 120000;
const HOW = { sound: t("同じ音", "same sound"), close: t("似た音", "close sound") };
const form = byId("search");
let archive;

const titleOf = (lecture) =>
  `${archive.courses[lecture.course_id] ?? t("科目なし", "No course")} · ${dateOf(lecture)}`;

function go(query) {
  history.pushState({ fromArchive: true }, "", `/archive?${new URLSearchParams(query)}`);
  show();
}

function linkTo(query, ...children) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    go(query);
  };
  return el("li", {}, el("a", { href: `/archive?${new URLSearchParams(query)}`, onclick }, ...children));
}

async function show() {
  const { lecture, at, q = "", course = "" } = Object.fromEntries(new URLSearchParams(location.search));
  closeLecture();
  byId("overview").hidden = Boolean(lecture);
  [form.elements.q.value, form.elements.course.value] = [q, course];
  try {
    if (lecture) await showLecture(Number(lecture), Number(at), titleOf, archive.coordinator);
    else if (q.trim()) await showHits(q, course);
    else showLectures(course);
  } catch (error) {
    if (error.status === 401) return location.reload();
    flash(error.message, 6);
    byId("overview").hidden = false;
    showLectures(course);
  }
}

function showLectures(course) {
  const lectures = archive.lectures.filter((lecture) => !course || lecture.course_id === Number(course));
  byId("results-title").textContent = t("講義", "Lectures");
  const items = lectures.map((lecture) =>
    linkTo({ lecture: lecture.id }, el("b", {}, titleOf(lecture)), detail(`${clockTime(lecture.seconds)}　${lecture.opening}`, "opening")));
  fill("results", items, t("まだ講義はありません。", "No lectures yet."));
}

async function showHits(q, course) {
  const asked = location.search;
  byId("results-title").textContent = t("検索中…", "Searching…");
  const { hits, more } = await api("GET", `/api/archive/search?${new URLSearchParams({ q, course })}`, undefined, SEARCH_TIMEOUT_MS);
  if (asked !== location.search) return;
  byId("results-title").textContent = more
    ? t(`新しい講義から${hits.length}件`, `The latest ${hits.length} places`)
    : t(`${hits.length}件`, hits.length === 1 ? "1 place" : `${hits.length} places`);
  const items = hits.map(({ lecture, entry_id: at, start, how, before, text, after }) =>
    linkTo({ lecture: lecture.id, at },
      el("b", {}, `${titleOf(lecture)} · ${clockTime(start)}`),
      how in HOW && el("span", { class: "quiet tag" }, HOW[how]),
      el("p", { lang: lecture.language }, before, text.startsWith(" ") && " ", el("mark", {}, text.trim()), after)));
  fill("results", items, t("見つかりませんでした。短くするか、読みで探してみてください。", "Nothing found. Try fewer words."));
}

async function restore({ target }) {
  const [file] = target.files;
  const warning = t("いまの科目・講義・パスワードは、すべてバックアップの内容に置き換わります。よろしいですか？", "Every course, lecture and password here will be replaced by the backup's. Go on?");
  const state = byId("restore-state");
  try {
    if (!file || !confirm(warning)) return;
    Object.assign(state, { className: "", textContent: t("確認しています…", "Checking it…") });
    await api("PUT", "/api/backup", file);
    state.textContent = t("再起動して復元します。手で起動した場合は、もう一度起動してください。", "The box is restarting to restore it. If you started it by hand, start it again.");
  } catch (error) {
    Object.assign(state, { className: "error", textContent: error.message });
  } finally {
    target.value = "";
  }
}

async function open() {
  const secret = new URLSearchParams(location.hash.slice(1)).get("key");
  if (secret) {
    history.replaceState(null, "", location.pathname);
    await api("POST", "/api/archive/key", { secret }).catch((error) => flash(error.message, 6));
  }
  archive = await api("GET", "/api/archive/lectures");
  for (const element of document.querySelectorAll("[data-coordinator]")) element.hidden = !archive.coordinator;
  const courses = [["", t("すべて", "All")], ...Object.entries(archive.courses)];
  form.elements.course.append(...courses.map(([value, name]) => el("option", { value }, name)));
  addEventListener("popstate", show);
  await show();
}

translatePage();
addEventListener("hashchange", () => location.reload());
onEnter(form.elements.q, () => form.requestSubmit());
form.elements.course.addEventListener("change", () => form.requestSubmit());
form.addEventListener("submit", (event) => {
  event.preventDefault();
  go(new FormData(form));
});
byId("back").addEventListener("click", () => (history.state?.fromArchive ? history.back() : go({})));
byId("restore").addEventListener("click", () => byId("backup-file").click());
byId("backup-file").addEventListener("change", restore);
await open().catch((error) => (error.status === 401 ? (byId("closed").hidden = false) : flash(error.message, 60)));
