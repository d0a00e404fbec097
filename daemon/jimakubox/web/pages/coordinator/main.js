// The coordinator's page.

import { api, attachModules } from "../shared/api.js";
import { button, byId, el, flash } from "../shared/dom.js";
import { askFor, signIn } from "../shared/gate.js";
import { lang, say, t, translatePage } from "../shared/words.js";
import { courseActions, editCourse, showCourses } from "./courses.js";
import { lectureActions, showLectures } from "./lectures.js";
import { act, detail, fill, item } from "./parts.js";

const CODE_MS = 60000;

let invitationTimer;

async function load() {
  try {
    const [box, courses, lectures] = await Promise.all(["box", "courses", "lectures"].map((name) => api("GET", `/api/${name}`)));
    showBox(box);
    showCourses(courses, box.room_code);
    showLectures(lectures, courses);
  } catch (error) {
    if (![401, 403].includes(error.status)) return flash(error.message, 6);
    await askFor("coordinator");
    await load();
  }
}

function showBox({ faults, paused, has_password: hasPassword, pairings }) {
  const warnings = faults.map(({ problem, remedy }) => [say(problem), say(remedy)]);
  const setOne = button(t("設定する", "Set one"), () => byId("password").elements.password.focus());
  if (!hasPassword) warnings.push([t("パスワードが未設定です", "There is no password yet"), setOne]);
  if (paused) warnings.push([t("字幕を一時停止しています", "Captions are paused"), t("修正画面か、本体のボタンの長押しで再開します。", "Resume on the editor's page, or hold the box's button.")]);
  byId("faults").replaceChildren(...warnings.map(([problem, remedy]) => el("p", {}, el("b", {}, problem), el("br"), remedy)));

  const items = pairings.map(({ id, name, paired_at: at, connected }) => {
    const date = new Date(at * 1000).toLocaleDateString(lang);
    const about = t(`${date} に登録`, `Paired on ${date}`) + (connected ? t(" · 接続中", " · connected") : "");
    return item(/^\d+$/.test(name) ? t(`端末 ${name}`, `Device ${name}`) : name, [detail(about)], button(t("登録を取り消す", "Revoke"), act(() => api("DELETE", `/api/pairings/${id}`)), "danger"));
  });
  fill("pairings", items, t("登録された端末はありません。", "No device is paired."));
}

async function invite() {
  const { code } = await api("POST", "/api/pairings");
  const how = t(`　1分以内に ${location.origin}/editor で入力してください。`, ` Enter it at ${location.origin}/editor within a minute.`);
  byId("invitation").replaceChildren(el("span", { class: "code" }, code), how);
  clearTimeout(invitationTimer);
  invitationTimer = setTimeout(act(() => byId("invitation").replaceChildren()), CODE_MS);
}

async function setPassword(event) {
  event.preventDefault();
  const { password, again } = event.target.elements;
  if (password.value !== again.value) throw new Error(t("2つのパスワードが違います。", "The two passwords differ."));
  await api("PUT", "/api/password", { password: password.value });
  event.target.reset();
  flash(t("パスワードを設定しました", "The password is set"));
}

translatePage();
document.addEventListener("stale", load);
byId("new-course").addEventListener("click", () => editCourse());
byId("invite").addEventListener("click", act(invite));
byId("password").addEventListener("submit", act(setPassword));
byId("sign-out").addEventListener("click", act(async () => {
  await api("DELETE", "/api/session");
  location.reload();
}));

await signIn("coordinator");
await attachModules("coordinator", {
  courseActions,
  lectureActions,
  addLink: (wording, href) => byId("links").prepend(el("a", { class: "button plain", href }, say(wording))),
});
await load();
