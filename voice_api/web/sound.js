// The one audio context, and the short tones of drive mode.

const TONES = { listening: [587, 880], done: [784], failed: [330, 220] };
const NOTE_S = 0.09;

let context;

export const audio = () => (context ??= new AudioContext());
export const canPlay = () => context?.state === "running";

/** Browsers allow sound only after a touch or a key. */
export function unlockOnGesture() {
  const unlock = () => canPlay() || audio().resume().catch(() => {});
  for (const type of ["pointerdown", "pointerup", "keydown"]) addEventListener(type, unlock, true);
}

export function tone(name) {
  if (!canPlay()) return;
  TONES[name].forEach((frequency, number) => {
    const at = context.currentTime + number * NOTE_S;
    const [note, volume] = [new OscillatorNode(context, { frequency }), new GainNode(context, { gain: 0 })];
    volume.gain.setValueAtTime(0, at).linearRampToValueAtTime(0.25, at + 0.01).linearRampToValueAtTime(0, at + NOTE_S);
    note.connect(volume).connect(context.destination);
    note.start(at);
    note.stop(at + NOTE_S);
  });
}
