// The way from the coordinator's page to a course's own.

import { el } from "/static/shared/dom.js";
import { t } from "/static/shared/words.js";

export function attach(page) {
  page.courseActions.push(({ id }) => el("a", { class: "button", href: `/course?id=${id}` }, t("資料・用語", "Materials")));
}
