// The sign-in card that each page shows until it has the role it needs.

import { api } from "./api.js";
import { byId } from "./dom.js";

const ROLES = ["anyone", "viewer", "editor", "coordinator"];

export const hasRole = (session, role) => ROLES.indexOf(session.role) >= ROLES.indexOf(role);

/** Resolves once signed in: already, by the secret in the address, or through the form. */
export async function signIn(role) {
  const secret = location.hash.slice(1);
  // A room code stays in the address for bookmarks. The other links work only once.
  if (secret && role !== "viewer") history.replaceState(null, "", location.pathname);
  addEventListener("hashchange", () => location.reload());
  let problem = "";
  try {
    const session = await api("GET", "/api/session");
    const admitted = hasRole(session, role);
    if (secret && (role === "viewer" || !admitted)) {
      await api("POST", "/api/session", { role, secret }).catch((error) => {
        if (!admitted) throw error;
      });
      return open();
    }
    if (admitted || (role === "viewer" && session.knows_a_code)) return open();
  } catch (error) {
    problem = error.message;
  }
  return askFor(role, problem);
}

export function askFor(role, problem = "") {
  const form = byId("gate-form");
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  byId("app").hidden = true;
  byId("gate").hidden = false;
  byId("gate-error").textContent = problem;
  return new Promise((resolve) => {
    form.onsubmit = async (event) => {
      event.preventDefault();
      try {
        await api("POST", "/api/session", { role, ...Object.fromEntries(new FormData(form)) });
        form.reset();
        resolve(open());
      } catch (error) {
        byId("gate-error").textContent = error.message;
      }
    };
  });
}

function open() {
  byId("gate").hidden = true;
  byId("app").hidden = false;
}
