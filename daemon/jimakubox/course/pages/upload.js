// Sending a file, which may take longer than `api` waits.

import { t } from "/static/shared/words.js";

export async function upload(method, path, file) {
  const response = await fetch(path, { method, body: file }).catch(() => {
    throw new Error(t(`${file.name} を送れませんでした。接続を確かめてください。`, `${file.name} could not be sent. Check the connection.`));
  });
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(answer.error ?? `${file.name}: ${response.statusText}`);
  return answer;
}
