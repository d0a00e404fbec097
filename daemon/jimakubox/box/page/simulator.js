// Shows the pixels that the box's own drivers have drawn, and works its button.

import { api } from "/static/shared/api.js";
import { byId, setText } from "/static/shared/dom.js";
import { t, translatePage } from "/static/shared/words.js";

const POLL_MS = 150;
const PROBLEMS = {
  unpaired: t(
    "この端末は登録されていません。コンソールに表示された Simulator のリンクを開いてください。",
    "This browser is not paired. Open the Simulator link that the console printed.",
  ),
  away: t("ボックスに接続できません。", "The box is not answering."),
};

// A failure shows in the pictures, which are asked for all the time.
const post = (path, body) => api("POST", path, body).catch(() => {});

function report(problem) {
  byId("problem").hidden = !problem;
  setText(byId("problem"), problem);
}

async function pair() {
  const secret = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  if (secret) await post("/api/session", { role: "editor", secret });
}

async function mirror(name) {
  const canvas = byId(name);
  let tag = "";
  for (;;) {
    let wait = POLL_MS;
    try {
      const response = await fetch(`/api/simulator/${name}`, { headers: { "If-None-Match": tag } });
      if (response.status === 200) {
        const picture = await createImageBitmap(await response.blob());
        canvas.getContext("2d").drawImage(picture, 0, 0);
        picture.close();
        tag = response.headers.get("ETag");
      }
      const refused = response.status === 401 || response.status === 403;
      report(refused ? PROBLEMS.unpaired : "");
      if (refused) wait = 2000;
    } catch {
      report(PROBLEMS.away);
      wait = 1000;
    }
    await new Promise((resolve) => setTimeout(resolve, wait));
  }
}

function wireButton(button) {
  // One at a time, or a release could overtake its press.
  let sent = Promise.resolve();
  function set(down) {
    if (down === button.classList.contains("down")) return;
    button.classList.toggle("down", down);
    sent = sent.then(() => post("/api/simulator/button", { down }));
  }
  const isKey = (event) => event.key === " " || event.key === "Enter";
  button.addEventListener("pointerdown", () => set(true));
  button.addEventListener("keydown", (event) => isKey(event) && set(true));
  for (const type of ["pointerup", "pointerleave", "pointercancel", "keyup", "blur"]) {
    button.addEventListener(type, () => set(false));
  }
  button.addEventListener("contextmenu", (event) => event.preventDefault());
}

translatePage();
addEventListener("hashchange", pair);
await pair();
wireButton(byId("button"));
mirror("prompter");
mirror("oled");
