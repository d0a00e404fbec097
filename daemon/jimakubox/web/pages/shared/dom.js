// Building elements. Strings always become text nodes, so a caption can never be markup.

export const byId = (id) => document.getElementById(id);

/** `el("button", {class: "button", onclick}, "OK")`. False and null attributes are left out. */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.filter((child) => child != null && child !== false));
  return element;
}

export const button = (label, onclick, look = "") =>
  el("button", { type: "button", class: `button ${look}`, onclick }, label);

/** Writing the same text again would make a screen reader repeat it. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

let flashTimer;

export function flash(text, seconds = 2.5) {
  byId("flash").textContent = text;
  clearTimeout(flashTimer);
  flashTimer = setTimeout(() => (byId("flash").textContent = ""), seconds * 1000);
}
