// The dialog for the lecture, the students' code and the prompter.

import { byId, el, setText } from "../shared/dom.js";
import { keeping, METHODS, spacedCode, t } from "../shared/words.js";

let running = false;
// The course, while its lecture's sound is being kept.
let recordingFor = null;
let courses = "";

export function setUpDialog(send) {
  byId("method").append(...Object.entries(METHODS).map(([value, text]) => el("option", { value }, text)));
  byId("open-setup").addEventListener("click", () => byId("setup").showModal());
  byId("course").addEventListener("change", ({ target }) => {
    const question = t("録音しない科目に変えると、ここまでの録音は消去されます。変えますか？", "If that course keeps no sound, what has been recorded is erased. Change it?");
    if (recordingFor === null || confirm(question)) send({ type: "course", course: Number(target.value) || null });
    else target.value = recordingFor;
  });
  byId("language").addEventListener("change", ({ target }) => send({ type: "language", language: target.value }));
  byId("method").addEventListener("change", ({ target }) => send({ type: "method", method: target.value }));
  byId("start-or-end").addEventListener("click", () => {
    if (running && !confirm(t("講義を終了しますか？", "End the lecture?"))) return;
    send({ type: running ? "end" : "start" });
    byId("setup").close();
  });
  byId("dismiss-guests").addEventListener("click", () => {
    const question = t("その端末には、新しいコードで入り直すまで字幕が出ません。よろしいですか？", "They will get no captions until they join with this code. Go on?");
    if (confirm(question)) send({ type: "dismiss_guests" });
  });
  byId("prompter").addEventListener("input", ({ target }) => showFigure(target));
  byId("prompter").addEventListener("change", ({ target }) => {
    const value = target.type === "checkbox" ? target.checked : /^\d+$/.test(target.value) ? Number(target.value) : target.value;
    send({ type: "prompter", changes: { [target.name]: value } });
  });
}

export function showSetup(status) {
  running = status.lecture_id !== null;
  recordingFor = running && status.keeps_sound ? status.course_id : null;
  if (JSON.stringify(status.courses) !== courses) {
    courses = JSON.stringify(status.courses);
    const options = [["", t("科目なし", "No course")], ...status.courses];
    byId("course").replaceChildren(...options.map(([value, name]) => el("option", { value }, name)));
  }
  byId("course").value = status.course_id ?? "";
  byId("language").value = status.language;
  byId("method").value = status.method;
  setText(byId("keeping"), keeping(status));
  setText(byId("start-or-end"), running ? t("講義を終了", "End the lecture") : t("講義を開始", "Start the lecture"));
  byId("start-or-end").classList.toggle("danger", running);

  const qr = `/api/qr/${status.room_code}`;
  if (byId("qr").getAttribute("src") !== qr) byId("qr").src = qr;
  // As in the QR code: the address that this page reached, unless only the box can reach that.
  setText(byId("address"), ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname) ? status.address : location.origin);
  setText(byId("room-code"), spacedCode(status.room_code));
  byId("guests").hidden = !status.guests;
  setText(byId("guest-count"), t(`前のコードで見ている端末：${status.guests}台`, `Watching with an earlier code: ${status.guests}`));
  for (const [name, value] of Object.entries(status.prompter)) {
    const control = byId("prompter").elements[name];
    control[control.type === "checkbox" ? "checked" : "value"] = value;
    showFigure(control);
  }
}

function showFigure(control) {
  if (control.type === "range") control.labels[0].querySelector("b").textContent = control.value;
}
