// Shows the pixels that the box's own drivers have drawn, and works its button.

const POLL_MS = 150;
const japanese = navigator.language.startsWith("ja");
const PROBLEMS = {
  unpaired: japanese
    ? "この端末は登録されていません。コンソールに表示された Simulator のリンクを開いてください。"
    : "This browser is not paired. Open the Simulator link that the console printed.",
  away: japanese ? "ボックスに接続できません。" : "The box is not answering.",
};

function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  return fetch(path, { method: "POST", headers, body: JSON.stringify(body) });
}

function report(problem) {
  const line = document.getElementById("problem");
  line.hidden = !problem;
  if (problem && line.textContent !== problem) line.textContent = problem;
}

async function pair() {
  const secret = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  if (secret) await post("/api/session", { role: "editor", secret });
}

async function mirror(name) {
  const canvas = document.getElementById(name);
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
    sent = sent.then(() => post("/api/simulator/button", { down })).catch(() => {});
  }
  const isKey = (event) => event.key === " " || event.key === "Enter";
  button.addEventListener("pointerdown", () => set(true));
  button.addEventListener("keydown", (event) => isKey(event) && set(true));
  for (const type of ["pointerup", "pointerleave", "pointercancel", "keyup", "blur"]) {
    button.addEventListener(type, () => set(false));
  }
  button.addEventListener("contextmenu", (event) => event.preventDefault());
}

if (japanese) {
  document.documentElement.lang = "ja";
  for (const element of document.querySelectorAll("[data-ja]")) {
    element.textContent = element.dataset.ja;
  }
}
addEventListener("hashchange", pair);
await pair();
wireButton(document.getElementById("button"));
mirror("prompter");
mirror("oled");
