// A few soft tones, made on the spot so that there is nothing to download.

import { preferences } from "./preferences.js";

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

/**
 * Starts or resumes the audio. Safari starts sound only within a tap or a key, and stops it again
 * when the phone is locked.
 */
function startAudio() {
  // Not every key counts as a touch, and a browser warns of an attempt without one.
  if (!preferences.sound || navigator.userActivation?.isActive === false) return;
  audio ??= new AudioContext();
  // It fails on a device with no speaker.
  if (audio.state !== "running") audio.resume().catch(() => {});
}

// A tap on plain text makes no click on an iPhone, and Unmute has acted only by its click.
for (const type of ["pointerup", "click", "keydown"]) addEventListener(type, startAudio);

/** @param {Tune} tune */
export function play(tune) {
  // Tunes given to a stopped context would all sound together at the next tap.
  if (!preferences.sound || audio?.state !== "running") return;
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
