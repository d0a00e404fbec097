// The student's own choices of display. The address can set them too: `/?size=48&overlay=2`.

import { byId, el } from "../shared/dom.js";
import { onDevice } from "../shared/storage.js";
import { METHODS } from "../shared/words.js";

const query = new URLSearchParams(location.search);
const DEFAULTS = {
  // About 15 characters to a line on a phone, and 20 on a tablet.
  size: 2 * Math.round(Math.min(48, Math.max(22, innerWidth / 22)) / 2),
  theme: "yellow",
  method: "",
  furigana: false,
  mirror: false,
  flip: false,
};

export const preferences = { ...DEFAULTS };

export function setUpPreferences(changed) {
  const form = byId("preferences");
  const root = document.documentElement;
  form.elements.method.append(...Object.entries(METHODS).map(([value, text]) => el("option", { value }, text)));

  // Passing through the form's controls is what keeps a stored or typed value in range.
  const wanted = { ...DEFAULTS, ...onDevice.get("display", {}), ...Object.fromEntries(query) };
  for (const name of Object.keys(DEFAULTS)) {
    const control = form.elements[name];
    if (control.type === "checkbox") control.checked = [true, "1"].includes(wanted[name]);
    else control.value = wanted[name];
  }
  if (query.has("overlay")) {
    root.classList.add("overlay");
    root.style.setProperty("--rows", Math.min(12, Math.max(1, parseInt(query.get("overlay"), 10) || 2)));
  }

  function apply() {
    for (const name of Object.keys(DEFAULTS)) {
      const control = form.elements[name];
      preferences[name] = control.type === "checkbox" ? control.checked : control.value;
      root.dataset[name] = preferences[name];
    }
    root.style.setProperty("--size", `${preferences.size}px`);
  }

  apply();
  form.addEventListener("input", () => {
    changed(apply);
    onDevice.set("display", preferences);
  });
  byId("open-settings").addEventListener("click", () => byId("settings").showModal());
}
