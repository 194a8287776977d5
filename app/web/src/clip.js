// Stereo audio in memory: a file, what a sound shader has made so far, or the last seconds from a microphone.

export const SAMPLE_RATE = 44100;

export class Clip {
  /** @param {Uint8Array<ArrayBuffer>} file */
  static async decode(file) {
    const audio = await new OfflineAudioContext(2, 1, SAMPLE_RATE).decodeAudioData(file.slice().buffer);
    return new Clip([0, Math.min(audio.numberOfChannels - 1, 1)].map((side) => audio.getChannelData(side)));
  }

  /**
   * @param {Float32Array<ArrayBuffer>[]} sides
   * @param {(from: number, to: number) => Promise<void>} fill Makes the samples between two times, if they are missing.
   */
  constructor(sides, fill = () => Promise.resolve()) {
    this.sides = sides;
    this.fill = fill;
    this.seconds = sides[0].length / SAMPLE_RATE;
  }

  /**
   * The samples that lead up to a time.
   * @param {number} time
   * @param {number} length
   * @param {number} [side] Without one, the mean of both.
   */
  before(time, length, side) {
    const [start, left, right] = [
      Math.round(time * SAMPLE_RATE) - length,
      this.sides[side ?? 0],
      this.sides[side ?? 1],
    ];
    return new Float32Array(length).map((_, index) => 0.5 * (left[start + index] + right[start + index]) || 0);
  }
}

/** Its samples are collected for each frame, since a page that fetches nothing cannot load an audio worklet. */
export class Microphone extends Clip {
  static async open() {
    const stream = await navigator.mediaDevices.getUserMedia({
      audio: { autoGainControl: false, noiseSuppression: false },
    });
    return new Microphone(stream);
  }

  /** @param {MediaStream} stream */
  constructor(stream) {
    const ring = new Float32Array(10 * SAMPLE_RATE);
    super([ring, ring]);
    this.stream = stream;
    this.context = new AudioContext();
    this.node = new AnalyserNode(this.context, { fftSize: 32768 });
    this.context.createMediaStreamSource(stream).connect(this.node);
    this.latest = new Float32Array(this.node.fftSize);
    this.written = 0;
  }

  /** Takes in the new samples, and returns the time of the last. */
  listen() {
    const [end, step] = [Math.floor(this.context.currentTime * SAMPLE_RATE), this.context.sampleRate / SAMPLE_RATE];
    const ring = this.sides[0];
    this.node.getFloatTimeDomainData(this.latest);
    for (let at = Math.max(this.written, end - ring.length); at < end; at++) {
      ring[at % ring.length] = this.latest[Math.round(this.latest.length - (end - at) * step)] || 0;
    }
    this.written = end;
    return end / SAMPLE_RATE;
  }

  /** @type {Clip["before"]} */
  before(time, length) {
    const [start, ring] = [Math.round(time * SAMPLE_RATE) - length, this.sides[0]];
    return new Float32Array(length).map((_, index) => ring[(start + index) % ring.length] || 0);
  }

  close() {
    for (const track of this.stream.getTracks()) track.stop();
    void this.context.close();
  }
}
