// A few soft tones, made on the spot so that there is nothing to download.

import { preferences } from "../preferences.js";

const NOTE_SECONDS = 0.09;
const TUNES_HZ = {
  turn: [587, 880],
  good: [659, 831, 988],
  bad: [233, 185],
  over: [523, 659, 784, 1047],
};

/** @typedef {keyof typeof TUNES_HZ} Tune */

/** @type {AudioContext | undefined} */
let audio;

/** @param {Tune} tune */
export function play(tune) {
  // Browsers refuse, with a warning, to sound a page that nobody has touched.
  if (!preferences.sound || navigator.userActivation?.hasBeenActive === false) return;
  audio ??= new AudioContext();
  if (audio.state === "suspended") void audio.resume();
  for (const [index, frequency] of TUNES_HZ[tune].entries()) {
    const start = audio.currentTime + index * NOTE_SECONDS;
    const tone = new OscillatorNode(audio, { frequency, type: "triangle" });
    const { gain } = /** @type {GainNode} */ (tone.connect(volume(audio)));
    gain.setValueAtTime(0, start);
    gain.linearRampToValueAtTime(0.12, start + 0.01);
    gain.exponentialRampToValueAtTime(0.001, start + 0.3);
    tone.start(start);
    tone.stop(start + 0.3);
  }
}

/** @param {AudioContext} context */
function volume(context) {
  const node = new GainNode(context);
  node.connect(context.destination);
  return node;
}
