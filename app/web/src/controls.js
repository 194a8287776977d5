// The values of the controls: as they were baked, from keyframes, set by the viewer, and with modulation.

import { nearest, partitionPoint } from "./maths.js";
import { modulate } from "./modulation.js";

/** @type {(track: Track, beat: number) => number} */
function trackValue(track, beat) {
  const index = partitionPoint(track, ([at]) => at <= beat + 1e-9) - 1;
  const [from, value, a, b, c] = track[Math.max(index, 0)];
  if (index < 0 || index + 1 === track.length) return value;
  const t = Math.max((beat - from) / (track[index + 1][0] - from), 0);
  return value + t * (a + t * (b + t * c));
}

export class Controls {
  /** @param {Show} show */
  constructor(show) {
    this.baked = show.controls;
    this.presets = show.presets;
    /** The keyframes of the camera's controls, while a drag has taken their place. @type {Map<Control, Control["tracks"]>} */
    this.interrupted = new Map();
    this.byName = new Map(show.controls.map((control) => [control.name, { ...control }]));
    /** Whether a constant has been given another value than the one that is compiled in. */
    this.hasSetConstant = false;
  }

  /**
   * Sets a control, which then no longer follows its keyframes.
   * @param {string} name
   * @param {number[]} numbers
   */
  set(name, numbers) {
    const control = this.byName.get(name);
    if (!control || control.isFixed) throw new RangeError(`there is no control ${name} that this page can change`);
    if (numbers.length !== control.value.length || !numbers.every(Number.isFinite)) {
      throw new RangeError(`${name} takes ${control.value.length} finite numbers`);
    }
    this.hasSetConstant ||= control.isConstant && numbers.some((number, index) => number !== control.value[index]);
    Object.assign(control, { value: numbers, tracks: [] });
    this.interrupted.delete(control);
  }

  /**
   * Sets a control until `resumeKeyframes` is called.
   * @param {string} name
   * @param {number[]} numbers
   */
  interrupt(name, numbers) {
    const control = this.byName.get(name);
    if (!control) return;
    const tracks = this.interrupted.get(control) ?? control.tracks;
    this.set(name, numbers);
    this.interrupted.set(control, tracks);
  }

  resumeKeyframes() {
    for (const [control, tracks] of this.interrupted) control.tracks = tracks;
    this.interrupted.clear();
  }

  /** Puts every control back to how it was baked. */
  reset() {
    for (const control of this.baked) Object.assign(this.byName.get(control.name) ?? {}, control);
    this.interrupted.clear();
  }

  /** @param {string} presetName */
  applyPreset(presetName) {
    const preset = this.presets.find((it) => it.name === presetName);
    if (!preset) throw new RangeError(`there is no preset ${presetName} in this page`);
    for (const { name, value, modulators, isCued } of preset.controls) {
      const control = this.byName.get(name);
      const tracks = isCued ? [] : control?.tracks;
      this.set(name, value);
      if (control) Object.assign(control, { tracks, modulators });
    }
  }

  /**
   * Whether applying a preset would change no value that is seen.
   * @param {Preset} preset
   * @param {number} beat
   */
  isAt(preset, beat) {
    return preset.controls.every(({ name, value, isCued }) => {
      const control = this.byName.get(name);
      if (!control || (control.tracks.some(Boolean) && !isCued)) return true;
      return this.keyed(control, beat).join() === value.join();
    });
  }

  /** A control's value before modulation. @type {(control: Control, beat: number) => number[]} */
  keyed(control, beat) {
    return control.value.map((number, index) => {
      const track = control.tracks.at(index);
      if (!track) return number;
      return control.scalar === "float" ? trackValue(track, beat) : nearest(trackValue(track, beat));
    });
  }

  /**
   * The values for a frame, by name.
   * @param {number} time
   * @param {number} beat
   * @param {import("./modulation.js").Amplitude} amplitude
   */
  at(time, beat, amplitude) {
    /** @type {Map<string, number[]>} */
    const values = new Map();
    for (const control of this.byName.values()) {
      const numbers = this.keyed(control, beat).map((number, index) => {
        const modulators = control.modulators.at(index) ?? [];
        for (const it of modulators)
          number += (it.weight ? trackValue(it.weight, beat) : 1) * it.depth * modulate(it, time, amplitude);
        if (control.scalar === "float" || modulators.length === 0) return number;
        return control.scalar === "bool" ? Number(number >= 0.5) : nearest(number);
      });
      values.set(control.name, numbers);
    }
    return values;
  }

  /** Call this once a step has had the triggers. */
  releaseTriggers() {
    for (const control of this.byName.values()) {
      if (control.widget === "trigger") control.value = control.value.map(() => 0);
    }
  }
}
