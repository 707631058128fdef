// Short sounds and a buzz, off until switched on. The notes are made here, so there are no files.
import { one, recall, remember } from "./dom.js";

const CUES = {
  move: { hertz: [520], buzz: [15] },
  win: { hertz: [523, 659, 784, 1047], buzz: [40, 40, 40, 40, 120] },
  star: { hertz: [659, 784, 659, 1047], buzz: [40, 40, 120] },
  loss: { hertz: [392, 311, 233], buzz: [220] },
  draw: { hertz: [440, 440], buzz: [40, 60, 40] },
};
const NOTE_SECONDS = 0.11;
const button = one("#sound");
const isOn = () => button.getAttribute("aria-pressed") === "true";
let audio = null;

export function cue(name) {
  if (!isOn() || !CUES[name]) return;
  navigator.vibrate?.(CUES[name].buzz);
  audio ??= new AudioContext();
  audio.resume();
  CUES[name].hertz.forEach((frequency, number) => {
    const start = audio.currentTime + number * NOTE_SECONDS;
    const note = new OscillatorNode(audio, { type: "triangle", frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.2, start).exponentialRampToValueAtTime(0.001, start + NOTE_SECONDS);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + NOTE_SECONDS);
  });
}

const showChoice = () => button.setAttribute("aria-pressed", recall("sound") === "true");
showChoice();
addEventListener("storage", showChoice); // it was switched in another tab
button.addEventListener("click", () => {
  button.setAttribute("aria-pressed", !isOn());
  remember("sound", isOn());
  cue("move");
});
