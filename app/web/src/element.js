// The `shadepad-player` element. It holds its show and its poster, and the page's script gives it its style.

import { Bar } from "./bar.js";
import { Bundle } from "./bundle.js";
import { element } from "./dom.js";
import { connectInput } from "./input.js";
import { Player } from "./player.js";
import { Renderer } from "./renderer.js";

/** While the sketch plays, the bar fades once the pointer has rested for so many milliseconds. */
const RESTING_TIME = 2500;

/** @param {string} style */
export function definePlayer(style) {
  if (customElements.get("shadepad-player")) return;
  customElements.define(
    "shadepad-player",
    class extends PlayerElement {
      constructor() {
        super(style);
      }
    },
  );
}

class PlayerElement extends HTMLElement {
  #canvas = element("canvas", { tabIndex: 0, role: "img" });
  #message = element("p", { className: "message", role: "status" });
  #frame = element("div", { className: "frame" }, this.#canvas, element("slot"), this.#message);
  /** @type {Promise<Player> | null} */
  #ready = null;
  /** @type {Player | null} */
  #player = null;

  /** @param {string} style */
  constructor(style) {
    super();
    this.attachShadow({ mode: "open" }).append(element("style", {}, style), this.#frame);
  }

  connectedCallback() {
    // The page around an iframe is to show through a transparent sketch, as it does for an embedded element.
    if (this.hasAttribute("page") && window.parent !== window) document.body.style.background = "none";
    document.addEventListener("visibilitychange", this.#followVisibility);
    this.#start().catch((/** @type {unknown} */ error) => {
      this.#message.textContent = error instanceof Error ? error.message : String(error);
    });
  }

  disconnectedCallback() {
    document.removeEventListener("visibilitychange", this.#followVisibility);
    this.#player?.closeDevices();
    this.#player?.announce();
  }

  #followVisibility = () => {
    // A hidden page gets no frame in which to stop its sound.
    if (document.hidden) this.#player?.speaker?.stop();
    else if (this.#player?.isPlaying) void this.#player.run();
  };

  play() {
    this.#whenReady((player) => {
      player.play();
    });
  }

  pause() {
    this.#whenReady((player) => {
      player.pause();
    });
  }

  /**
   * Once the sketch has loaded, this throws if it has no such control or the numbers do not fit.
   * @param {string} name
   * @param {number | Iterable<number>} numbers
   */
  set(name, numbers) {
    this.#whenReady((player) => {
      player.renderer.controls.set(name, typeof numbers === "object" ? Array.from(numbers, Number) : [numbers]);
      player.redraw();
    });
  }

  /**
   * Once the sketch has loaded, this throws if it has no such preset.
   * @param {string} name
   */
  preset(name) {
    this.#whenReady((player) => {
      player.renderer.controls.applyPreset(name);
      player.redraw();
    });
  }

  /** @param {number} seconds */
  async seek(seconds) {
    if (!(seconds >= 0 && seconds < Infinity)) throw new RangeError("expected a time in seconds, from 0");
    await (await this.#start()).seek(seconds);
  }

  async snapshot() {
    return (await this.#start()).snapshot();
  }

  /** @param {(player: Player) => void} action */
  #whenReady(action) {
    if (this.#player) action(this.#player);
    else void this.#start().then(action, () => undefined);
  }

  /** An attribute, which the address overrides for the player that is the whole page. @param {string} name */
  #option(name) {
    return (
      (this.hasAttribute("page") ? new URLSearchParams(location.search).get(name) : null) ?? this.getAttribute(name)
    );
  }

  #start() {
    return (this.#ready ??= this.#load());
  }

  async #load() {
    if (document.readyState === "loading") {
      await new Promise((resolve) => {
        document.addEventListener("DOMContentLoaded", resolve);
      });
    }
    const bundle = await Bundle.unpack(this.querySelector("script")?.textContent ?? "");
    if (bundle.show.aspectRatio) this.style.setProperty("--sketch-ratio", bundle.show.aspectRatio.join(" / "));
    const size = /^([1-9]\d{0,4})x([1-9]\d{0,4})$/i.exec(this.#option("size") ?? "");
    const player = new Player(await Renderer.create(bundle), this.#canvas, size && [Number(size[1]), Number(size[2])]);
    this.#canvas.ariaLabel = bundle.show.title;
    const bar = new Bar(player, this, (message) => (this.#message.textContent = message));
    bar.element.hidden = this.#option("bare") !== null;
    this.#frame.append(bar.element, ...bar.panels.filter((panel) => panel !== null));
    this.#follow(player);
    connectInput(player);
    const preset = this.#option("preset");
    if (preset !== null) player.renderer.controls.applyPreset(preset);
    const time = Number(this.#option("time"));
    await player.seek(time > 0 && time < Infinity ? time : 0);
    this.#frame.classList.add("loaded");
    if (this.#option("paused") === null && !matchMedia("(prefers-reduced-motion: reduce)").matches) player.play();
    return (this.#player = player);
  }

  /** Keeps the element and the player informed of each other. @param {Player} player */
  #follow(player) {
    let [error, timer] = ["", 0];
    player.addEventListener("change", () => {
      if (error !== player.error) this.#message.textContent = error = player.error;
      this.#frame.classList.toggle("playing", player.isPlaying);
    });
    const wake = () => {
      clearTimeout(timer);
      this.#frame.classList.remove("resting");
      timer = setTimeout(() => {
        this.#frame.classList.add("resting");
      }, RESTING_TIME);
    };
    for (const name of ["pointermove", "pointerdown", "focusin"]) this.addEventListener(name, wake);
    wake();
    new IntersectionObserver((entries) => {
      player.isInView = entries.at(-1)?.isIntersecting ?? true;
      if (player.isPlaying) void player.run();
    }).observe(this);
    new ResizeObserver(player.redraw.bind(player)).observe(this);
  }
}
