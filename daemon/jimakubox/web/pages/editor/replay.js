// Plays the sound behind the phrases in focus.

import { flash } from "../shared/dom.js";
import { t } from "../shared/words.js";

let speaker;
let playing;

export async function replay(entries) {
  // Safari allows sound only from a context that is woken inside the tap itself.
  speaker ??= new AudioContext();
  speaker.resume();
  try {
    const response = await fetch(`/api/replay?first=${entries[0].id}&last=${entries.at(-1).id}`);
    if (!response.ok) return flash(t("この音声はもう残っていません", "That sound is no longer held"));
    const buffer = await speaker.decodeAudioData(await response.arrayBuffer());
    playing?.stop();
    playing = new AudioBufferSourceNode(speaker, { buffer });
    playing.connect(speaker.destination);
    playing.start();
  } catch {
    flash(t("音声を再生できません", "The sound could not be played"));
  }
}
