// An audio worklet: the microphone as 16-bit PCM, at a whole fraction of the context's rate.

const FRAME = 512;

class Capture extends AudioWorkletProcessor {
  constructor({ processorOptions: { step } }) {
    super();
    const reach = 10 * (step - 1);
    const lowPass = (at) => (at ? Math.sin((0.9 * Math.PI * at) / step) / (Math.PI * at) : 0.9 / step);
    const taper = (at) => 0.5 + 0.5 * Math.cos((Math.PI * at) / (reach + 1));
    this.taps = Float32Array.from({ length: 2 * reach + 1 }, (_, n) => lowPass(n - reach) * taper(n - reach));
    this.recent = new Float32Array(this.taps.length);
    this.frame = new Int16Array(FRAME);
    Object.assign(this, { step, seen: 0, filled: 0 });
  }

  process([[samples]]) {
    const { taps, recent } = this;
    for (const sample of samples ?? []) {
      recent[this.seen++ % recent.length] = sample;
      if (this.seen % this.step) continue;
      let sum = 0;
      for (let n = 0; n < taps.length; n++) sum += taps[n] * recent[(this.seen + n) % recent.length];
      this.frame[this.filled++] = 32767 * Math.max(-1, Math.min(1, sum));
      if (this.filled === FRAME) {
        this.port.postMessage(this.frame.slice().buffer);
        this.filled = 0;
      }
    }
    return true;
  }
}

registerProcessor("capture", Capture);
