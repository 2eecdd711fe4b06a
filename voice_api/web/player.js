// Plays streamed speech, and reports only what was really played.

import { audio, canPlay } from "./sound.js";

export class Player {
  /** While the user holds the button, nothing is said. */
  isMuted = false;
  #link;
  #wanted = new Set();
  #sources = new Set();
  #freeAt = 0;
  #listeners = [];

  constructor(link) {
    this.#link = link;
    link.on("turn outcome announcement resume", ({ id, replayed }) => replayed || this.#want(id));
    link.on("speech", (phrase) => this.#wanted.has(phrase.id) && this.#play(phrase));
    link.on("speech_end", ({ id }) => this.#wanted.delete(id) && this.#changed());
    link.on("hush down", () => this.#silence());
  }

  get isSpeaking() {
    return this.#wanted.size + this.#sources.size > 0;
  }

  onchange(listener) {
    this.#listeners.push(listener);
  }

  /** True if there was something to stop. */
  interrupt() {
    if (!this.isSpeaking) return false;
    this.#link.report({ type: "interrupt" });
    this.#silence();
    return true;
  }

  #want(id) {
    if (this.isMuted) return;
    this.#wanted.add(id);
    if (canPlay()) this.#changed();
    else this.interrupt();
  }

  #play({ id, index, pcm, sample_rate_hz: sampleRate }) {
    const samples = Float32Array.from(new Int16Array(pcm), (sample) => sample / 32768);
    const buffer = new AudioBuffer({ length: samples.length || 1, sampleRate });
    buffer.copyToChannel(samples, 0);
    const source = new AudioBufferSourceNode(audio(), { buffer });
    const at = Math.max(this.#freeAt, audio().currentTime);
    source.connect(audio().destination);
    source.onended = () => {
      this.#sources.delete(source);
      this.#link.report({ type: "played", id, index });
      this.#changed();
    };
    source.start(at);
    this.#sources.add(source);
    this.#freeAt = at + buffer.duration;
  }

  #silence() {
    for (const source of this.#sources) Object.assign(source, { onended: null }).stop();
    this.#sources.clear();
    this.#wanted.clear();
    this.#freeAt = 0;
    this.#changed();
  }

  #changed() {
    for (const listener of this.#listeners) listener();
  }
}
