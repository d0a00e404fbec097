// The ways from the coordinator's page to the archive.

import { el } from "/static/shared/dom.js";
import { t } from "/static/shared/words.js";

export function attach(page) {
  page.addLink({ ja: "検索・バックアップ", en: "Search and backup" }, "/archive");
  page.lectureActions.push(({ id }) => el("a", { class: "button", href: `/archive?lecture=${id}` }, t("開く", "Open")));
}
