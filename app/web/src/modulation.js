// Oscillators and audio followers. The engine's `timeline/modulation.rs` explains them.

import { wrap } from "./maths.js";

/** @typedef {(band: number[], ticksAgo: number) => number} Amplitude */

const SMOOTHING_RATE = 240;

/** @param {number} bits */
function random(bits) {
  for (const factor of [0x85ebca6b, 0xc2b2ae35]) bits = Math.imul((bits ^ (bits >>> 15)) + 0x632be5ab, factor);
  return (bits >>> 8) / 2 ** 23 - 1;
}

/** @type {(modulator: Modulator, time: number) => number} */
function wave({ source, cycles: [rate, start], noiseOffset }, time) {
  const cycles = start + rate * time;
  const fraction = wrap(cycles, 1);
  if (source === "sine") return Math.sin(2 * Math.PI * fraction);
  if (source === "triangle") return 1 - 4 * Math.abs(wrap(cycles + 0.25, 1) - 0.5);
  if (source === "saw") return 2 * wrap(cycles + 0.5, 1) - 1;
  if (source === "square") return fraction < 0.5 ? 1 : -1;
  if (source === "pulse") return (1 - fraction) ** 4;
  const [from, to] = [0, 1].map((next) => random((Math.floor(cycles) + next + noiseOffset) | 0));
  return from + (to - from) * fraction * fraction * (3 - 2 * fraction);
}

/** @type {(modulator: Modulator, amplitude: Amplitude, ago: number) => number} */
function measure({ source, band }, amplitude, ago) {
  if (source !== "onset") return amplitude(band, ago);
  const before = Math.max(...[2, 3, 4, 5, 6].map((more) => amplitude(band, ago + more)));
  return Number(amplitude(band, ago) > 1.4 * before + 0.01);
}

/** @type {(modulator: Modulator, value: number, target: number, seconds: number) => number} */
function approach({ attack, release }, value, target, seconds) {
  const time = target > value ? attack : release;
  return time > 0 ? target + (value - target) * Math.exp((-4.6 * seconds) / time) : target;
}

/** @type {(modulator: Modulator, time: number, amplitude: Amplitude) => number} */
export function modulate(modulator, time, amplitude) {
  const memory = 1.5 * Math.max(modulator.attack, modulator.release);
  if (["level", "band", "onset"].includes(modulator.source)) {
    let ago = Math.ceil(memory * 60);
    let value = measure(modulator, amplitude, ago + modulator.delay);
    while (ago-- > 0) value = approach(modulator, value, measure(modulator, amplitude, ago + modulator.delay), 1 / 60);
    return value;
  }
  let value = wave(modulator, time - memory);
  for (let ago = Math.ceil(memory * SMOOTHING_RATE); ago >= 0 && memory > 0; ago--) {
    const start = (Math.floor(time * SMOOTHING_RATE) - ago) / SMOOTHING_RATE;
    const length = Math.min(Math.max(time - start, 0), 1 / SMOOTHING_RATE);
    value = approach(modulator, value, wave(modulator, start + length / 2), length);
  }
  return value;
}
