// Drawing the box's lines. The box decides where they break; here they are only made to fit.

import { el } from "../shared/dom.js";

const ENGLISH_SAMPLE = "The first result shows that we can measure how much energy is lost. ";
const SIDE_PX = 28;

export const entryOf = (element) => Number(element.dataset.entry);

/** How many full-width characters, or pairs of letters, fit across `container`. */
export function columnsIn(container, language) {
  const { fontSize, fontFamily, fontWeight } = getComputedStyle(container);
  const pen = document.createElement("canvas").getContext("2d");
  pen.font = `${fontWeight} ${fontSize} ${fontFamily}`;
  const pair = (2.1 * pen.measureText(ENGLISH_SAMPLE).width) / ENGLISH_SAMPLE.length;
  const column = language === "en" ? pair : parseFloat(fontSize);
  return Math.min(60, Math.max(4, Math.floor((container.clientWidth - SIDE_PX) / column)));
}

export function newLine([id, rows]) {
  return drawLine(el("div", { class: "line", "data-entry": id }), rows);
}

/** Pieces that have not changed are left alone, so a screen reader hears only what is new. */
export function drawLine(line, rows) {
  rows.forEach((pieces, at) => {
    const row = line.children[at] ?? line.appendChild(el("div", { class: "text-row" }, el("span")));
    const text = row.firstChild;
    pieces.forEach((piece, index) => {
      const old = text.children[index];
      const key = JSON.stringify(piece);
      if (old?.key === key) return;
      const drawn = Object.assign(newPiece(piece), { key });
      if (old) old.replaceWith(drawn);
      else text.append(drawn);
    });
    while (text.children.length > pieces.length) text.lastChild.remove();
  });
  while (line.children.length > rows.length) line.lastChild.remove();
  return line;
}

/** Narrows any row that is too long. All are measured before any is changed: one layout in all. */
export function squeeze(lines) {
  const rows = lines.flatMap((line) => [...line.children]);
  const shares = rows.map((row) => row.clientWidth / row.firstChild.offsetWidth);
  rows.forEach((row, at) => {
    row.firstChild.style.transform = shares[at] < 1 ? `scaleX(${shares[at]})` : "";
  });
}

export function newPiece([entry, style, text]) {
  // The space before an English phrase is not underlined with it.
  if (style !== "plain" && text[0] === " ") {
    return el("span", { "data-entry": entry }, " ", el("span", { class: style }, text.slice(1)));
  }
  const parts = typeof text === "string" ? [[text, ""]] : text;
  return el(
    "span",
    { class: style, "data-entry": entry },
    ...parts.map(([base, reading]) => (reading ? el("ruby", {}, base, el("rt", {}, reading)) : base)),
  );
}
