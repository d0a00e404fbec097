// The field for a Zoom meeting's caption URL, in the editor's lecture dialog.

import { api } from "/static/shared/api.js";
import { el } from "/static/shared/dom.js";
import { t } from "/static/shared/words.js";

export function attach(page) {
  const field = el("input", { class: "field", type: "url", required: true, autocomplete: "off" });
  const label = el("label", {}, t("字幕の URL（API トークン）", "Caption URL (API token)"), field);
  const toggle = el("button", { class: "button" });
  const note = el("p", { class: "quiet", role: "status" });
  const form = el("form", { class: "stack" }, label, toggle, note);
  const section = el("details", {}, el("summary", {}, t("Zoom にも字幕を送る", "Send captions to Zoom")), form);

  async function ask(...request) {
    try {
      const { on } = await api(...request);
      [label.hidden, field.disabled, field.value] = [on, on, ""];
      toggle.textContent = on ? t("送信をやめる", "Stop sending") : t("送信を始める", "Start sending");
      note.textContent = on ? t("Zoom に送信しています。", "Captions are going to Zoom.") : "";
    } catch (error) {
      note.textContent = error.message;
    }
  }

  page.setup.append(section);
  page.setup.closest("dialog").addEventListener("close", () => (section.open = false));
  section.addEventListener("toggle", () => section.open && ask("GET", "/api/zoom"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    ask("PUT", "/api/zoom", { url: field.value });
  });
}
