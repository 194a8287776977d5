// The camera and the light, with the matrices that the engine's `Camera` and `Light` give.

import { add, clamp, cross, dot, multiply, normalise, scale, viewMatrix } from "./maths.js";

export const CAMERA_CONTROLS = ["camera.eye", "camera.target", "camera.fov"];
/** The angle that a drag over the whole height of the image orbits by. */
const ORBIT_ANGLE = 4;
const PITCH_LIMIT = Math.PI / 2 - 1e-3;

export class Camera {
  /** @param {number[][]} controls The values of the `CAMERA_CONTROLS`. */
  constructor([eye, target, [fov]]) {
    this.eye = eye;
    this.target = target;
    this.fov = (clamp(fov, 0.01, 179.99) * Math.PI) / 180;
    this.reach = Math.tan(this.fov / 2);
    const offset = add(eye, target, -1);
    this.distance = Math.max(Math.hypot(...offset), 1e-6);
    const back = normalise(offset, [0, 0, 1]);
    const right = normalise(cross([0, 1, 0], back), [1, 0, 0]);
    this.basis = [right, cross(back, right), back];
    this.near = this.distance / 50;
    this.far = this.distance * 200;
    this.view = viewMatrix(this.basis, eye);
  }

  inverseView() {
    return [...this.basis.flatMap((direction) => [...direction, 0]), ...this.eye, 1];
  }

  /** @param {number} aspect */
  projection(aspect) {
    const { near, far, reach } = this;
    const [a, b] = [(far + near) / (near - far), (2 * far * near) / (near - far)];
    return [1 / reach / aspect, 0, 0, 0, 0, 1 / reach, 0, 0, 0, 0, a, -1, 0, 0, b, 0];
  }

  /** @param {number} aspect */
  inverseProjection(aspect) {
    const matrix = this.projection(aspect);
    return [1 / matrix[0], 0, 0, 0, 0, this.reach, 0, 0, 0, 0, 0, 1 / matrix[14], 0, 0, -1, matrix[10] / matrix[14]];
  }

  rays() {
    return this.basis.flatMap((direction, axis) => scale(direction, axis < 2 ? this.reach : -1));
  }

  /**
   * The eye and the target after a drag, which is in heights of the image with y down.
   * @param {"orbit" | "fly" | "flat"} navigation
   * @param {number[]} drag
   */
  dragged(navigation, [x, y]) {
    if (navigation === "flat") return this.moved([-2 * x * this.reach, 2 * y * this.reach, 0]);
    const [back, angle] = [this.basis[2], navigation === "fly" ? 2 * this.fov : ORBIT_ANGLE];
    const yaw = Math.atan2(back[0], back[2]) - angle * x;
    const pitch = clamp(Math.atan2(back[1], Math.hypot(back[0], back[2])) + angle * y, -PITCH_LIMIT, PITCH_LIMIT);
    const offset = scale(
      [Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), Math.cos(yaw) * Math.cos(pitch)],
      this.distance,
    );
    return navigation === "fly" ? [this.eye, add(this.eye, offset, -1)] : [add(this.target, offset), this.target];
  }

  /** @param {number[]} motion Right, up and backwards, in units of the distance to the target. */
  moved(motion) {
    const shift = this.basis.reduce(
      (sum, direction, axis) => add(sum, direction, motion[axis] * this.distance),
      [0, 0, 0],
    );
    return [add(this.eye, shift), add(this.target, shift)];
  }

  /** @param {number} factor How many times closer to come to the target. */
  dollied(factor) {
    return [add(this.target, this.basis[2], clamp(this.distance / factor, 1e-3, 1e6)), this.target];
  }
}

/**
 * @param {string} which
 * @param {number[]} position
 * @param {number} reach The radius within which the model lies.
 * @param {number[]} model
 */
export function lightMatrix(which, position, reach, model) {
  const back = normalise(position.slice(0, 3), [0, 1, 0]);
  const sideways = cross([0, 1, 0], back);
  const right = normalise(dot(sideways, sideways) < 1e-8 ? cross([0, 0, 1], back) : sideways, [1, 0, 0]);
  const [view, side] = [viewMatrix([right, cross(back, right), back], back), 2 * reach];
  const projection = [1 / side, 0, 0, 0, 0, 1 / side, 0, 0, 0, 0, -1 / (3 * side), 0, 0, 0, -1 / 3, 1];
  if (which === "view") return view;
  if (which === "projection") return projection;
  if (which !== "shadow") return multiply(projection, view, model);
  return multiply([0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 0.5, 0, 0.5, 0.5, 0.5, 1], projection, view);
}
