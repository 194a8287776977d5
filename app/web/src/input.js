// Passes the mouse, touches and keys over the image on to the sketch and its camera.

import { CAMERA_CONTROLS } from "./camera.js";
import { fitScale } from "./resolution.js";

/** The motion of a flying camera for each key: right, up and backwards. @type {Record<string, number[] | undefined>} */
const FLYING_KEYS = {
  KeyW: [0, 0, -1],
  KeyS: [0, 0, 1],
  KeyA: [-1, 0, 0],
  KeyD: [1, 0, 0],
  KeyE: [0, 1, 0],
  KeyQ: [0, -1, 0],
};
/** What one such key press moves, as a fraction of the distance to the camera's target. */
const FLYING_STEP = 0.04;

/** @param {import("./player.js").Player} player */
export function connectInput(player) {
  const { canvas, renderer, show } = player;
  const { controls, gestures } = renderer;
  /** @param {(camera: import("./camera.js").Camera) => number[][]} move */
  const moveCamera = (move) => {
    const camera = renderer.camera((name) => {
      const control = controls.byName.get(name);
      return control && controls.keyed(control, renderer.beat(player.time));
    });
    for (const [index, numbers] of move(camera).entries()) controls.interrupt(CAMERA_CONTROLS[index], numbers);
  };
  /** Where each finger or button that is down was last. @type {Map<number, number[]>} */
  const touches = new Map();
  const spread = () => {
    const [a, b] = [...touches.values()];
    return Math.hypot(a[0] - b[0], a[1] - b[1]);
  };

  /** @param {PointerEvent} event */
  const point = (event) => {
    const [box, [width, height]] = [canvas.getBoundingClientRect(), renderer.screen];
    const zoom = fitScale(canvas, renderer.screen, [box.width, box.height]);
    const x = (event.clientX - box.left - box.width / 2) / zoom[0] + width / 2;
    const y = (box.top + box.height / 2 - event.clientY) / zoom[1] + height / 2;
    if (event.isPrimary) gestures.point([x, y], renderer.screen, event.buttons);
    const [last, before] = [touches.get(event.pointerId), touches.size === 2 ? spread() : 0];
    if (event.buttons) touches.set(event.pointerId, [x, y]);
    else touches.delete(event.pointerId);
    const { navigation } = show;
    if (navigation && last && event.buttons) {
      const drag = [(x - last[0]) / height, (last[1] - y) / height];
      moveCamera((camera) =>
        before ? camera.dollied(spread() / before) : camera.dragged(event.buttons & 1 ? navigation : "flat", drag),
      );
    }
    if (event.type === "pointerdown") canvas.setPointerCapture(event.pointerId);
    if (event.buttons || last || (show.isStill && player.isPlaying)) player.redraw();
  };
  if (show.usesPointer || show.navigation) {
    canvas.style.touchAction = "none";
    canvas.onpointerdown = canvas.onpointermove = canvas.onpointerup = canvas.onpointercancel = point;
    canvas.oncontextmenu = () => false;
  }

  // A page that embeds the player must still scroll until the viewer has chosen the image.
  canvas.onwheel = (event) => {
    if (!show.navigation || !canvas.matches(":focus")) return;
    event.preventDefault();
    moveCamera((camera) => camera.dollied(Math.exp(-event.deltaY / 500)));
    player.redraw();
  };
  /** @param {KeyboardEvent} event */
  canvas.onkeydown = canvas.onkeyup = (event) => {
    const motion = show.navigation === "fly" && event.type === "keydown" ? FLYING_KEYS[event.code] : undefined;
    if ((!show.usesKeyboard && !motion) || event.key === "Tab" || event.metaKey) return;
    if (motion) moveCamera((camera) => camera.moved(motion.map((part) => part * FLYING_STEP)));
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- Shaders know keys by these very codes.
    gestures.key(event.keyCode, event.type === "keydown");
    if (!event.ctrlKey && !/^F\d/.test(event.key)) event.preventDefault();
    event.stopPropagation();
    player.redraw();
  };
  canvas.onblur = () => {
    gestures.releaseKeys();
  };
}
