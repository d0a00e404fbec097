// Requests to the box.

import { t } from "./words.js";

const TIMEOUT_MS = 15000;

/** Why the box refused, in the page's language. */
export const reasonIn = ({ error, error_ja: ja }) => t(ja, error);

/**
 * Sends a File as it is, with no time limit, and any other body as JSON. Resolves to the answer.
 * Rejects with an Error that has `status` (0 if unreachable).
 */
export async function api(method, path, body, timeoutMs = TIMEOUT_MS) {
  const abort = new AbortController();
  const isFile = body instanceof File;
  const timer = isFile ? undefined : setTimeout(() => abort.abort(), timeoutMs);
  let response;
  try {
    response = await fetch(path, { method, signal: abort.signal, body: isFile ? body : JSON.stringify(body) });
  } catch {
    const reason = t("字幕ボックスに接続できません。Wi-Fi を確かめてください。", "Cannot reach the box. Check the Wi-Fi.");
    throw Object.assign(new Error(reason), { status: 0 });
  } finally {
    clearTimeout(timer);
  }
  const answer = await response.json().catch(() => ({}));
  if (response.ok) return answer;
  const { status } = response;
  const unexplained = t(`エラーが起きました（${status}）。ページを再読み込みしてください。`, `That failed (${status}). Reload the page.`);
  throw Object.assign(new Error(reasonIn(answer) ?? unexplained), { status });
}

/** Lets the features that are attached to the box add to this page. */
export async function attachModules(name, page) {
  const { modules } = await api("GET", "/api/session");
  await Promise.allSettled(
    (modules[name] ?? []).map((url) => import(url).then((module) => module.attach(page)).catch(reportError)),
  );
}
