// The list of lectures: giving one a course, or deleting it.

import { api } from "../shared/api.js";
import { button, byId, el } from "../shared/dom.js";
import { dateOf, inDays, t } from "../shared/words.js";
import { act, detail, fill, item } from "./parts.js";

const PAGE = 20;

export const lectureActions = [];
let shown = PAGE;

export function showLectures(lectures, courses) {
  const items = lectures.slice(0, shown).map((lecture) => {
    const remove = button(t("削除", "Delete"), act(() => deleteLecture(lecture)), "danger");
    remove.disabled = lecture.running;
    return item(
      dateOf(lecture),
      [detail(summaryOf(lecture)), detail(lecture.opening, "opening")],
      courseChoice(lecture, courses),
      ...lectureActions.map((make) => make(lecture)),
      remove,
    );
  });
  fill("lectures", items, t("まだ講義はありません。", "No lectures yet."));
  byId("more-lectures").hidden = lectures.length <= shown;
  byId("more-lectures").onclick = () => {
    shown += 5 * PAGE;
    showLectures(lectures, courses);
  };
}

function summaryOf({ running, seconds, days_left: left }) {
  const minutes = Math.max(1, Math.round(seconds / 60));
  const days = Math.max(0, Math.ceil(left));
  const fate = running ? t("講義中", "running") : left === null ? "" : t(`あと${days}日で消去`, `erased in ${inDays(days)}`);
  return [t(`${minutes}分`, `${minutes} min`), fate].filter(Boolean).join(" · ");
}

function courseChoice(lecture, courses) {
  const onchange = act(async ({ target }) => {
    const course = courses.find(({ id }) => id === Number(target.value));
    const warning = t("この科目は字幕を保存しないため、この講義は消去されます。よろしいですか？", "This course keeps no transcripts, so the lecture will be erased. Go on?");
    if (course?.keep_days === 0 && !confirm(warning)) return;
    const hadSound = courses.find(({ id }) => id === lecture.course_id)?.keep_sound;
    const silenced = t("この講義の録音は消去されます。よろしいですか？", "This lecture's sound will be erased. Go on?");
    if (hadSound && !course?.keep_sound && !confirm(silenced)) return;
    await api("PUT", `/api/lectures/${lecture.id}`, { course_id: course?.id ?? null });
  });
  const options = [{ id: null, name: t("科目なし", "No course") }, ...courses].map(({ id, name }) =>
    el("option", { value: id ?? "", selected: id === lecture.course_id }, name));
  return el("select", { class: "field", "aria-label": t("科目", "Course"), onchange }, ...options);
}

async function deleteLecture(lecture) {
  const question = t(`${dateOf(lecture)} の講義を削除しますか？`, `Delete the lecture of ${dateOf(lecture)}?`);
  if (confirm(question)) await api("DELETE", `/api/lectures/${lecture.id}`);
}
