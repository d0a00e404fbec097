// The list of courses, their room codes, and the form for one.

import { api } from "../shared/api.js";
import { button, byId, el } from "../shared/dom.js";
import { keeping, spacedCode, t } from "../shared/words.js";
import { act, detail, fill, item } from "./parts.js";

export const courseActions = [];

export function showCourses(courses, boxCode) {
  const items = courses.map((course) =>
    item(
      course.name,
      [detail(keeping({ keep_days: course.keep_days, keeps_sound: course.keep_sound }))],
      ...courseActions.map((make) => make(course)),
      codeButton(course.name, course.room_code, `/api/courses/${course.id}/room-code`),
      button(t("変更", "Edit"), () => editCourse(course)),
      button(t("削除", "Delete"), act(() => deleteCourse(course)), "danger"),
    ));
  const none = t("科目なし", "No course");
  const noneDetail = detail(keeping({ keep_days: 7, keeps_sound: false }));
  fill("courses", [...items, item(none, [noneDetail], codeButton(none, boxCode, "/api/box/room-code"))]);
}

export function editCourse(course = null) {
  const form = byId("course-form");
  const { name, language, keep, days, keep_sound: sound } = form.elements;
  form.reset();
  byId("course-error").textContent = "";
  if (course) {
    [name.value, language.value, sound.checked] = [course.name, course.language, course.keep_sound];
    keep.value = course.keep_days === null ? "always" : course.keep_days ? "days" : "no";
    if (course.keep_days) days.value = course.keep_days;
  }
  byId("course-cancel").onclick = () => byId("course-dialog").close();
  form.onsubmit = async (event) => {
    event.preventDefault();
    const keepDays = { no: 0, days: Number(days.value), always: null }[keep.value];
    const shorter = course && (keepDays ?? Infinity) < (course.keep_days ?? Infinity);
    if (shorter && !confirm(t("保存期間を過ぎた講義は消去されます。よろしいですか？", "Lectures older than that will be erased. Go on?"))) return;
    const silenced = course?.keep_sound && !sound.checked;
    if (silenced && !confirm(t("この科目の録音はすべて消去されます。よろしいですか？", "All this course's sound will be erased. Go on?"))) return;
    const body = { name: name.value, language: language.value, keep_days: keepDays, keep_sound: sound.checked };
    try {
      await (course ? api("PUT", `/api/courses/${course.id}`, body) : api("POST", "/api/courses", body));
      byId("course-dialog").close();
      document.dispatchEvent(new Event("stale"));
    } catch (error) {
      byId("course-error").textContent = error.message;
    }
  };
  byId("course-dialog").showModal();
}

function codeButton(title, code, changePath) {
  const change = act(async () => {
    if (!confirm(t("いまのコードは使えなくなります。変更しますか？", "The present code will stop working. Change it?"))) return;
    await api("POST", changePath);
    byId("sheet").close();
  });
  return button(t("ルームコード", "Room code"), () =>
    showSheet(
      title,
      el("img", { class: "qr", src: `/api/qr/${code}`, alt: t("字幕ページのQRコード", "QR code for the captions") }),
      el("p", { class: "code" }, spacedCode(code)),
      detail(t("講義中の字幕だけを見られるコードです。", "It opens the running lecture only.")),
      el("div", {}, button(t("コードを変更", "Change the code"), change, "danger")),
    ));
}

function showSheet(title, ...body) {
  byId("sheet-title").textContent = title;
  byId("sheet-body").replaceChildren(...body);
  byId("sheet").showModal();
}

async function deleteCourse({ id, name }) {
  const question = t(`「${name}」と、その講義の記録をすべて削除しますか？`, `Delete "${name}" and all its lectures?`);
  if (confirm(question)) await api("DELETE", `/api/courses/${id}`);
}
