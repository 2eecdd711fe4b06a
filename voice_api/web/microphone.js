// The microphone, and what to do when it cannot be had.

import { audio } from "./sound.js";

export const NEEDS_HTTPS =
  "The microphone needs HTTPS, and this page came over plain HTTP. Open Saymail at its https address (docs/https.md sets one up). Typing and choosing a file work here.";
const PROBLEMS = {
  NotAllowedError:
    "The microphone is blocked. Allow it for this site in your browser’s or phone’s settings, then try again. You can type meanwhile.",
  NotFoundError: "No microphone was found. Connect one, or type instead.",
};
const BUSY = "The microphone could not be started. End any call or other app that is using it, then try again.";

export class Microphone {
  /** Given each frame of PCM and its level, from 0 to 1. */
  onaudio = null;
  #node = null;
  #source = null;
  #opening = null;

  get rateHz() {
    return Math.round(audio().sampleRate / this.#step);
  }

  get isLive() {
    const track = this.#source?.mediaStream.getAudioTracks()[0];
    return track?.readyState === "live" && !track.muted && audio().state === "running";
  }

  get #step() {
    return Math.max(1, Math.floor(audio().sampleRate / 14_700));
  }

  /** Fails with a sentence to show. */
  async open() {
    if (!this.isLive) await (this.#opening ??= this.#open().finally(() => (this.#opening = null)));
  }

  close() {
    this.#source?.disconnect();
    for (const track of this.#source?.mediaStream.getTracks() ?? []) track.stop();
    this.#source = null;
  }

  async #open() {
    if (!isSecureContext) throw new Error(NEEDS_HTTPS);
    this.close();
    try {
      const wanted = { channelCount: 1, echoCancellation: true, noiseSuppression: false };
      const [stream] = await Promise.all([navigator.mediaDevices.getUserMedia({ audio: wanted }), this.#load()]);
      this.#source = audio().createMediaStreamSource(stream);
      this.#source.connect(this.#node);
      audio().resume().catch(() => {});
    } catch (error) {
      throw new Error(PROBLEMS[error.name] ?? BUSY);
    }
  }

  async #load() {
    if (this.#node) return;
    await audio().audioWorklet.addModule("/app/capture.js");
    const mono = { channelCount: 1, channelCountMode: "explicit" };
    this.#node = new AudioWorkletNode(audio(), "capture", { ...mono, processorOptions: { step: this.#step } });
    this.#node.port.onmessage = ({ data }) => this.onaudio?.(data, levelOf(new Int16Array(data)));
    this.#node.connect(audio().destination); // it puts out silence, but Safari runs only what is connected
  }
}

function levelOf(samples) {
  const power = samples.reduce((sum, sample) => sum + (sample / 32768) ** 2, 1e-9) / samples.length;
  return Math.max(0, Math.min(1, (10 * Math.log10(power) + 55) / 42));
}
