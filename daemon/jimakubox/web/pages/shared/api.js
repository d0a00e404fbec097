// Requests to the box.

import { t } from "./words.js";

const TIMEOUT_MS = 15000;

/** Resolves to the JSON answer. Rejects with an Error that has `status` (0 if unreachable). */
export async function api(method, path, body, timeoutMs = TIMEOUT_MS) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), timeoutMs);
  let response;
  try {
    response = await fetch(path, {
      method,
      signal: abort.signal,
      ...(body !== undefined && {
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify(body),
      }),
    });
  } catch {
    const reason = t("字幕ボックスに接続できません。Wi-Fi を確かめてください。", "Cannot reach the box. Check the Wi-Fi.");
    throw Object.assign(new Error(reason), { status: 0 });
  } finally {
    clearTimeout(timer);
  }
  const answer = await response.json().catch(() => ({}));
  if (response.ok) return answer;
  throw Object.assign(new Error(answer.error ?? response.statusText), { status: response.status });
}

/** Lets the features that are attached to the box add to this page. */
export async function attachModules(name, page) {
  const { modules } = await api("GET", "/api/session");
  await Promise.allSettled(
    (modules[name] ?? []).map((url) => import(url).then((module) => module.attach(page)).catch(reportError)),
  );
}
