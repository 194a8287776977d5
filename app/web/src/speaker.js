// Plays a clip a piece at a time, and is the clock while it does.

import { SAMPLE_RATE } from "./clip.js";

const PIECE = SAMPLE_RATE / 2;
/** How far ahead pieces are queued, and how long the first has to arrive, in seconds. */
const [LOOKAHEAD, LEAD] = [1.5, 0.05];

export class Speaker {
  /** Browsers allow this only after a click. @param {import("./clip.js").Clip} clip */
  constructor(clip) {
    this.clip = clip;
    this.context = new AudioContext({ sampleRate: SAMPLE_RATE });
    /** While it plays: the context's time at the clip's time 0, the next sample to queue, and where the pieces go.
     * @type {{ origin: number, next: number, output: GainNode } | null} */
    this.run = null;
  }

  stop() {
    this.run?.output.disconnect();
    this.run = null;
  }

  /**
   * Call this for each frame. Returns the time that is being heard.
   * @param {number} time Where to begin, unless it is playing.
   */
  async play(time) {
    const { clip, context } = this;
    if (context.state !== "running") {
      void context.resume();
      return undefined;
    }
    await clip.fill(time, time + LOOKAHEAD + 1);
    if (!this.run) {
      const next = Math.max(Math.round(time * SAMPLE_RATE), 0);
      const origin =
        (Math.round((context.currentTime + LEAD) * SAMPLE_RATE) - Math.round(time * SAMPLE_RATE)) / SAMPLE_RATE;
      this.run = { origin, next, output: new GainNode(context) };
      this.run.output.connect(context.destination);
    }
    const run = this.run;
    for (; run.next < Math.min(time + LOOKAHEAD, clip.seconds) * SAMPLE_RATE; run.next += PIECE) {
      const buffer = context.createBuffer(2, PIECE, SAMPLE_RATE);
      for (const side of [0, 1]) buffer.copyToChannel(clip.sides[side].subarray(run.next, run.next + PIECE), side);
      const [source, start] = [new AudioBufferSourceNode(context, { buffer }), run.origin + run.next / SAMPLE_RATE];
      source.connect(run.output);
      source.start(Math.max(start, 0), Math.max(context.currentTime - start, 0));
    }
    return Math.max(context.currentTime - (context.outputLatency || 0) - run.origin, time);
  }
}
