// The ways from the coordinator's page to a course's materials and to the archive.

import { el } from "/static/shared/dom.js";
import { t } from "/static/shared/words.js";

export function attach(page) {
  page.addLink({ ja: "検索・書き出し", en: "Archive" }, "/archive");
  page.courseActions.push(({ id }) => el("a", { class: "button", href: `/course?id=${id}` }, t("資料・用語", "Materials")));
  page.lectureActions.push(({ id, ended }) =>
    el("a", { class: "button", href: `/archive?lecture=${id}`, hidden: !ended }, t("修正・書き出し", "Open")));
}
