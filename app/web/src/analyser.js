// Spectra that depend only on the clip and the time, and the audio textures of each convention. The engine's
// `audio/analyser.rs` and `audio/textures.rs` explain them.

import { SAMPLE_RATE } from "./clip.js";
import { EPSILON, clamp, times } from "./maths.js";

/** The length of a transform, the factors of its window's cosines, and perhaps the only side that it hears.
 * @typedef {[number, number[], number?]} Transform */

const HANN = [0.5, -0.5];
/** @type {Transform} */
const BROWSER = [2048, [0.42, -0.5, 0.08]];
/** @type {Transform} */
const PLAIN = [2048, [1]];
const BAND_EDGES = [20, 250, 1000, 4000, 22050];
/** No analysis but the integral looks back further, in seconds. */
export const ANALYSIS_MEMORY = 9;
const BONZOMATIC_SCALE = 2 / 1024;

/** @type {Map<string, Float32Array>} */
const WINDOWS = new Map();

/** The magnitudes of the lower half of the bins. @param {Float32Array} samples */
function fourier(samples) {
  const length = samples.length;
  const real = Float64Array.from(samples);
  const imaginary = new Float64Array(length);
  for (let half = length / 2; half >= 1; half /= 2) {
    for (let offset = 0; offset < half; offset++) {
      const [cos, sin] = [Math.cos((Math.PI * offset) / half), -Math.sin((Math.PI * offset) / half)];
      for (let a = offset, b = a + half; a < length; a += 2 * half, b += 2 * half) {
        const x = real[a] - real[b];
        const y = imaginary[a] - imaginary[b];
        real[a] += real[b];
        imaginary[a] += imaginary[b];
        real[b] = x * cos - y * sin;
        imaginary[b] = x * sin + y * cos;
      }
    }
  }
  // The bins now lie in the order of their reversed bits.
  return new Float32Array(length / 2).map((_, bin) => {
    let at = 0;
    for (let bit = 1; bit < length; bit *= 2) at = 2 * at + (bin & bit ? 1 : 0);
    return Math.sqrt(real[at] ** 2 + imaginary[at] ** 2);
  });
}

/** @type {(spectrum: Float32Array, band: number[]) => number} */
function bandAmplitude(spectrum, band) {
  const [from, to] = band.map((hertz) => Math.min(Math.round((hertz * 2048) / SAMPLE_RATE), 1024));
  const power = spectrum.subarray(from, Math.max(to, from + 1)).reduce((sum, size) => sum + (size / 2048) ** 2, 0);
  return Math.sqrt((4 * power) / 0.3046);
}

/** @type {(value: number) => number} */
const toByte = (value) => clamp(value, 0, 255) | 0;

/** Opaque grey texels, as half floats. @param {number[]} values */
function grey(values) {
  const bits = new Uint32Array(Float32Array.from(values).buffer);
  const half = bits.map(
    (it) => ((it >>> 16) & 0x8000) | clamp((((it & 0x7fffffff) + 0x1000) >>> 13) - (112 << 10), 0, 0x7bff),
  );
  return new Uint16Array(4 * values.length).map((_, index) => (index % 4 === 3 ? 0x3c00 : half[index >> 2]));
}

export class Analyser {
  /** @param {import("./clip.js").Clip} clip */
  constructor(clip) {
    this.clip = clip;
    this.time = 0;
    this.tick = 0;
    /** By tick and then by transform. @type {Map<number, Map<string, Float32Array>>} */
    this.spectra = new Map();
    this.integral = { tick: 0, smoothed: new Float32Array(1024), sums: new Float32Array(1024) };
  }

  /** @param {number} time */
  seek(time) {
    this.time = time;
    this.tick = Math.floor(time * 60 + EPSILON);
    for (const tick of this.spectra.keys()) {
      if (tick > this.tick || tick < this.tick - 60 * ANALYSIS_MEMORY) this.spectra.delete(tick);
    }
  }

  /** @type {(transform: Transform, tick: number) => Float32Array} */
  transform([length, factors, side], tick) {
    /** @type {(at: number) => number} */
    const weight = (at) =>
      factors.reduce((sum, factor, order) => sum + factor * Math.cos((2 * Math.PI * order * at) / length), 0);
    const window = WINDOWS.get([length, factors].join()) ?? Float32Array.from(times(length, weight));
    WINDOWS.set([length, factors].join(), window);
    return fourier(this.clip.before(tick / 60, length, side).map((sample, at) => sample * window[at]));
  }

  /** @type {(transform: Transform, ago: number) => Float32Array} */
  spectrum(transform, ago) {
    const [tick, key] = [this.tick - ago, transform.join()];
    const known = this.spectra.get(tick) ?? /** @type {Map<string, Float32Array>} */ (new Map());
    const spectrum = known.get(key) ?? this.transform(transform, tick);
    this.spectra.set(tick, known.set(key, spectrum));
    return spectrum;
  }

  /** @type {(transform: Transform, weight: number) => Float32Array} */
  smoothed(transform, weight) {
    const sum = new Float32Array(1024);
    for (let factor = 1 - weight, ago = 0; factor > 1e-5; factor *= weight, ago++) {
      const spectrum = this.spectrum(transform, ago);
      for (let bin = 0; bin < 1024; bin++) sum[bin] += factor * spectrum[bin];
    }
    return sum;
  }

  /** @type {import("./modulation.js").Amplitude} */
  amplitude(band, ago) {
    return bandAmplitude(this.spectrum(BROWSER, ago), band);
  }

  /** The level of all frequencies, and then those of four bands. */
  levels() {
    const spectrum = this.smoothed(BROWSER, 0.6);
    return [[20, 22050], ...times(4, (band) => BAND_EDGES.slice(band, band + 2))].map((band) =>
      bandAmplitude(spectrum, band),
    );
  }

  /** @type {(layout: string, width: number) => ArrayBufferView<ArrayBuffer>} */
  texels(layout, width) {
    /** @type {(length: number, side?: number) => number[]} */
    const wave = (length, side) => [...this.clip.before(this.time, length, side)].map((sample) => 0.5 + 0.5 * sample);
    switch (layout) {
      case "shadertoy": {
        const spectrum = [...this.smoothed(BROWSER, 0.8).subarray(0, 512)];
        const heights = spectrum.map((size) => (255 * (20 * Math.log10(size / 2048) + 100)) / 70);
        return Uint8Array.from([...heights, ...wave(512).map((it) => 256 * it)], toByte);
      }
      case "glslviewer":
        return this.glslviewer(wave(256));
      case "fft":
        return this.spectrum(PLAIN, 0).map((size) => BONZOMATIC_SCALE * size);
      case "fft-smoothed":
        return this.smoothed(PLAIN, 0.9).map((size) => BONZOMATIC_SCALE * size);
      case "fft-integrated":
        return this.integrated();
      case "waveform":
        return grey([0, 1].flatMap((side) => wave(width, side)));
      default:
        return grey([0, 1].flatMap((side) => this.columns(side, width)));
    }
  }

  /** @param {number[]} wave */
  glslviewer(wave) {
    const heights = new Float32Array(256);
    for (let ago = 191; ago >= 0; ago--) {
      const spectrum = this.spectrum([1024, HANN], ago);
      for (let x = 0; x < 256; x++)
        heights[x] = Math.max(0.97 * heights[x], Math.min(50 * Math.sqrt(spectrum[x]), 255));
    }
    /** @type {(x: number) => number} */
    const peak = (x) =>
      this.clip.before((this.tick - 255 + x) / 60, SAMPLE_RATE / 60).reduce((a, b) => Math.max(a, Math.abs(b)), 0);
    return Uint8Array.from(times(256, (x) => [heights[x], 256 * wave[x], 255 * peak(x), 255]).flat(), toByte);
  }

  /** @type {(side: number, width: number) => number[]} */
  columns(side, width) {
    const bins = this.spectrum([2048, HANN, side], 0);
    return times(width, (x) => {
      const first = Math.floor((x * 1024) / width);
      return Math.max(...bins.subarray(first, Math.max(Math.floor(((x + 1) * 1024) / width), first + 1))) / 512;
    });
  }

  integrated() {
    const { integral } = this;
    if (integral.tick > Math.max(this.tick, 0)) {
      Object.assign(integral, { tick: 0, smoothed: new Float32Array(1024), sums: new Float32Array(1024) });
    }
    while (integral.tick < this.tick) {
      for (const [bin, size] of this.transform(PLAIN, ++integral.tick).entries()) {
        integral.smoothed[bin] = 0.6 * integral.smoothed[bin] + 0.4 * BONZOMATIC_SCALE * size;
        integral.sums[bin] = (integral.sums[bin] + integral.smoothed[bin]) % 1024;
      }
    }
    return integral.sums;
  }
}
