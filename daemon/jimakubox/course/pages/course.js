// A course's page: its materials, its terms, and the students who may read its transcripts.

import { act, detail, fill, item } from "/static/coordinator/parts.js";
import { api } from "/static/shared/api.js";
import { button, byId, el, flash } from "/static/shared/dom.js";
import { onEnter } from "/static/shared/ime.js";
import { t, translatePage } from "/static/shared/words.js";

const ORIGINS = {
  material: t("資料", "materials"),
  transcript: t("過去の講義", "past lectures"),
  glossary: t("用語集", "glossary"),
  typed: t("手入力", "typed"),
  learned: t("修正から学習", "learned from a correction"),
};

const id = Number(new URLSearchParams(location.search).get("id"));
const path = (part, query = {}) => `/api/courses/${id}/${part}?${new URLSearchParams(query)}`;
let terms = [];
let latestRequest = 0;

async function load() {
  try {
    const [materials, students] = await Promise.all([api("GET", path("materials")), api("GET", path("students")), loadTerms()]);
    showMaterials(materials);
    showStudents(students);
  } catch (error) {
    if ([400, 401, 403, 404].includes(error.status)) location.replace("/coordinator");
    else flash(error.message, 6);
  }
}

function showMaterials({ course, files, accept, unfavoured }) {
  const some = unfavoured.slice(0, 5).join(t("、", ", "));
  byId("unfavoured").hidden = !unfavoured.length;
  byId("unfavoured").textContent = t(
    `いまの認識エンジンには渡せず、音の照合だけで直す用語が ${unfavoured.length} 語あります（${some} など）。`,
    `The running engine cannot favour ${unfavoured.length} terms, such as ${some}. They are matched by sound only.`,
  );
  byId("course-name").textContent = course;
  byId("files").accept = accept.join();
  const items = files.map(({ name, terms: count }) => {
    const remove = () => confirm(t(`${name} とその用語を削除しますか？`, `Remove ${name} and its terms?`)) && api("DELETE", path("materials", { name }));
    return item(name, [detail(t(`用語 ${count} 語`, `${count} terms`))], button(t("削除", "Remove"), act(remove), "danger"));
  });
  fill("materials", items, t("まだ資料はありません。", "No materials yet."));
}

async function addFiles(files) {
  const lines = files.map(({ name }) => el("p", { class: "quiet" }, t(`${name} を読み込み中…`, `Reading ${name}…`)));
  byId("uploads").replaceChildren(...lines);
  for (const [n, file] of files.entries()) {
    try {
      await api("POST", path("materials", { name: file.name }), file);
      lines[n].remove();
    } catch (error) {
      Object.assign(lines[n], { className: "error", textContent: error.message });
    }
  }
  byId("files").value = "";
}

async function loadTerms(skip = 0) {
  const request = ++latestRequest;
  const query = { q: byId("filter").value, skip, ...(byId("learned").checked && { learned: 1 }) };
  const page = await api("GET", path("terms", query));
  if (request !== latestRequest) return;
  terms = [...terms.slice(0, skip), ...page.terms.map((term) => termItem(term, page.language))];
  byId("total").textContent = page.total.toLocaleString();
  byId("more-terms").hidden = terms.length >= page.total;
  fill("terms", terms, t("該当する用語はありません。", "No terms."));
}

// Rows change in place, so that a long list being reviewed keeps its position.
function termItem({ text, reading, usual_reading: usual, origin, count, heard_as: heardAs }, language) {
  const attempt = (action) => (event) => action(event).catch((error) => flash(error.message, 6));
  const field = el("input", {
    class: "field",
    value: reading || usual,
    maxlength: 120,
    lang: language,
    "aria-label": t(`${text} の読み`, `Reading of ${text}`),
    onchange: attempt(async () => {
      await api("PUT", path("terms"), { text, reading: field.value });
      flash(t("読みを保存しました", "The reading is saved"));
    }),
  });
  const mishearings = heardAs.map((heard) => {
    const forget = attempt(async () => {
      await api("DELETE", path("terms", { text, heard }));
      chip.remove();
    });
    const chip = button(`← ${heard} ×`, forget, "heard");
    chip.setAttribute("aria-label", t(`誤認識「${heard}」を忘れる`, `Forget the mishearing ${heard}`));
    return chip;
  });
  const remove = attempt(async () => {
    await api("DELETE", path("terms", { text }));
    terms = terms.filter((other) => other !== row);
    row.remove();
  });
  const uses = count > 1 ? t(` · ${count}回`, ` · ${count} times`) : "";
  const row = item(text, [detail(ORIGINS[origin] + uses), ...mishearings], field, button(t("削除", "Remove"), remove, "danger"));
  row.querySelector("b").lang = language;
  return row;
}

function showStudents(names) {
  const revoke = (name) => act(() => {
    byId("link-box").hidden = true;
    return api("DELETE", path("students", { name }));
  });
  const items = names.map((name) => item(name, [], button(t("取り消す", "Revoke"), revoke(name), "danger")));
  fill("students", items, t("まだいません。", "Nobody yet."));
}

function onSubmit(formId, action) {
  const form = byId(formId);
  for (const input of form.querySelectorAll("input")) onEnter(input, () => form.requestSubmit());
  form.addEventListener("submit", act(async (event) => {
    event.preventDefault();
    await action(Object.fromEntries(new FormData(form)));
    form.reset();
  }));
}

translatePage();
document.addEventListener("stale", load);
onSubmit("new-term", (term) => api("PUT", path("terms"), term));
onSubmit("new-student", async (student) => {
  byId("link").value = (await api("POST", path("students"), student)).link;
  byId("link-box").hidden = false;
  byId("link").select();
});
for (const control of ["filter", "learned"]) byId(control).addEventListener("input", () => loadTerms());
byId("more-terms").addEventListener("click", () => loadTerms(terms.length));
byId("choose").addEventListener("click", () => byId("files").click());
byId("files").addEventListener("change", act(({ target }) => addFiles([...target.files])));
for (const name of ["dragover", "dragleave", "drop"]) {
  addEventListener(name, (event) => {
    event.preventDefault();
    byId("drop-zone").classList.toggle("over", name === "dragover");
  });
}
addEventListener("drop", act(({ dataTransfer }) => addFiles([...dataTransfer.files])));
await load();
