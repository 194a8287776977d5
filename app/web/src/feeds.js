// The values that uniforms are fed, as in the engine's `player/feeds.rs`.

import { lightMatrix } from "./camera.js";
import { evaluate, multiply } from "./maths.js";

/**
 * All that a frame takes from outside.
 * @typedef {import("./maths.js").Scope & {
 *   step: Step, beat: number, bpm: number, date: Date, density: number, levels: number[], gesture: Gesture,
 *   camera: import("./camera.js").Camera, overlap: (pass: string) => { progress: number, isLeaving: boolean },
 * }} Frame
 * @typedef {{ number: number, time: number, delta: number }} Step
 */

/**
 * One run of a pass.
 * @typedef {{
 *   size: number[], iteration: number, layer: number, desc: PassDesc,
 *   textureSize: (sampler: string) => number[], mediaValue: (sampler: string, name: string) => number,
 * }} Run
 */

/** @type {(date: Date, firstMonth: number) => number[]} */
function dateParts(date, firstMonth) {
  const seconds = 3600 * date.getHours() + 60 * date.getMinutes() + date.getSeconds() + date.getMilliseconds() / 1000;
  return [date.getFullYear(), date.getMonth() + firstMonth, date.getDate(), seconds];
}

/** @type {(frame: Frame) => number[] | undefined} */
const pointerShare = ({ gesture, screen }) => gesture.hover?.map((at, axis) => at / screen[axis]);
/** @type {(run: Run) => number} */
const aspect = ({ size }) => size[0] / size[1];

/** @type {Record<string, (frame: Frame, run: Run) => number[]>} */
const FEEDS = {
  time: ({ step }) => [step.time],
  delta: ({ step }) => [step.delta],
  "delta-after-first": ({ step }) => [step.number === 0 ? 0 : step.delta],
  frame: ({ step }) => [step.number],
  "frame-count": ({ step }) => [step.number + 1],
  "frame-rate": ({ step }) => [Math.round(1e3 / step.delta) / 1e3],
  beat: ({ beat }) => [beat],
  tempo: ({ bpm }) => [bpm],
  level: ({ levels }) => levels.slice(0, 1),
  bands: ({ levels }) => levels.slice(1),
  date: ({ date }) => dateParts(date, 0),
  "calendar-date": ({ date }) => dateParts(date, 1),
  resolution: (_, { size }) => size,
  "texel-size": (_, { size }) => size.map((side) => 1 / side),
  "screen-resolution": ({ screen }) => screen,
  "pixel-density": ({ density }) => [density],
  pointer: ({ gesture }) => gesture.hover ?? [0, 0],
  "pointer-share": (frame) => pointerShare(frame) ?? [0, 0],
  "pointer-share-centred": (frame) => pointerShare(frame) ?? [0.5, 0.5],
  drag: ({ gesture }) => gesture.drag,
  buttons: ({ gesture: { buttons, drag } }) => [drag[3] > 0 ? 1 : buttons[0], buttons[1], buttons[2]],
  iteration: (_, { iteration }) => [iteration],
  layer: (_, { layer }) => [layer],
  eye: ({ camera }) => camera.eye,
  "camera-target": ({ camera }) => camera.target,
  "camera-distance": ({ camera }) => [camera.distance],
  "view-size": ({ camera }, run) => [aspect(run), 1].map((share) => 2 * share * camera.distance * camera.reach),
  "near-clip": ({ camera }) => [camera.near],
  "far-clip": ({ camera }) => [camera.far],
  "camera-rays": ({ camera }) => camera.rays(),
  model: (_, { desc }) => desc.model,
  view: ({ camera }) => camera.view,
  projection: ({ camera }, run) => camera.projection(aspect(run)),
  "inverse-view": ({ camera }) => camera.inverseView(),
  "inverse-projection": ({ camera }, run) => camera.inverseProjection(aspect(run)),
  "model-view": ({ camera }, { desc }) => multiply(camera.view, desc.model),
  "model-view-projection": ({ camera }, run) => multiply(camera.projection(aspect(run)), camera.view, run.desc.model),
  "normal-matrix": ({ camera }) => camera.view.filter((_, index) => index < 12 && index % 4 < 3),
};

/** @type {(feed: Feed, frame: Frame, run: Run) => number[]} */
export function feedValues(feed, frame, run) {
  if (typeof feed === "string") return FEEDS[feed](frame, run);
  if (feed.light) {
    const [light, which] = feed.light;
    return lightMatrix(which, frame.value(light.control) ?? light.default, light.reach, run.desc.model);
  }
  if (feed.overlap !== undefined) return [frame.overlap(feed.overlap).progress];
  if (feed["is-leaving"] !== undefined) return [Number(frame.overlap(feed["is-leaving"]).isLeaving)];
  if (feed["texture-size"] !== undefined) return run.textureSize(feed["texture-size"]);
  if (feed["is-bound"] !== undefined) return [Number(run.textureSize(feed["is-bound"])[0] > 0)];
  if (feed.media) return [run.mediaValue(...feed.media)];
  if (feed.formulas) return feed.formulas.map((formula) => evaluate(formula, frame));
  return feed.list?.flatMap((part) => feedValues(part, frame, run)) ?? run.desc.harmonics;
}
