// The bar along the bottom of the image, and its shortcuts.

import { Analyser } from "./analyser.js";
import { Microphone } from "./clip.js";
import { IconButton, element } from "./dom.js";
import { aboutPanel, controlsPanel } from "./panels.js";
import { Webcam } from "./video.js";

/** A sketch without a length can be sought in blocks of so many seconds. */
const OPEN_END = 60;
const SKIP_SECONDS = 5;

/** @param {number} seconds */
const clockText = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

export class Bar {
  /**
   * @param {import("./player.js").Player} player
   * @param {HTMLElement} host
   * @param {(message: string) => void} reportError
   */
  constructor(player, host, reportError) {
    this.player = player;
    this.host = host;
    this.reportError = reportError;
    /** The devices that the browser is being asked for. @type {Set<string>} */
    this.opening = new Set();
    this.panels = [controlsPanel(player), aboutPanel(player.show)];
    this.play = new IconButton(this.togglePlaying.bind(this));
    this.sound = new IconButton(player.toggleSound.bind(player));
    this.microphone = new IconButton(() => this.toggleDevice("microphone"));
    this.webcam = new IconButton(() => this.toggleDevice("webcam"));
    this.panelButtons = this.panels.map((panel) => new IconButton(this.togglePanel.bind(this, panel)));
    this.fullScreen = new IconButton(this.toggleFullScreen.bind(this));
    this.position = element("input", { type: "range", min: "0", step: "0.01", ariaLabel: "Time" });
    this.position.oninput = () => {
      this.seek(this.position.valueAsNumber);
    };
    this.clock = element("span", { className: "clock" });
    this.title = element("span", { className: "title" }, player.show.title);
    this.element = element("div", { className: "bar" }, ...this.parts());
    this.togglePanel(null);
    player.addEventListener("change", this.parts.bind(this));
    host.addEventListener("keydown", this.handleKey.bind(this));
  }

  /** Brings the bar's parts up to date, and returns those that this sketch has. */
  parts() {
    const { show, renderer, isPlaying, speaker, time, length, progress } = this.player;
    const { media } = renderer;
    this.position.max = String(length ?? OPEN_END * (Math.floor(time / OPEN_END - 1e-9) + 1 || 1));
    this.position.value = String(time);
    this.position.ariaValueText = clockText(time);
    this.clock.textContent = progress === null ? clockText(time) : `${Math.floor(100 * progress)}%`;
    const [controls, about] = this.panels.map((panel) => panel !== null && !panel.hidden);
    return [
      ...(show.isStill
        ? [this.title]
        : [this.play.show(isPlaying ? "pause" : "play", isPlaying ? "Pause" : "Play"), this.clock, this.position]),
      media.soundtrack &&
        this.sound.show(speaker ? "sound" : "muted", speaker ? "Turn the sound off" : "Turn the sound on"),
      show.hearsAudio && this.microphone.show("microphone", "Microphone", media.microphone !== null),
      show.textures.some(({ webcam }) => webcam) && this.webcam.show("webcam", "Webcam", media.webcam !== null),
      this.panels[0] && this.panelButtons[0].show("controls", "Controls", controls),
      this.panelButtons[1].show("about", "About", about),
      document.fullscreenEnabled && this.fullScreen.show("fullScreen", "Full screen"),
    ].filter((part) => part instanceof HTMLElement);
  }

  /** The player shows what fails. @param {number} time */
  seek(time) {
    this.player.seek(Math.min(Math.max(time, 0), this.player.length ?? Infinity)).catch(() => undefined);
  }

  togglePlaying() {
    if (this.player.isPlaying) this.player.pause();
    else this.player.play();
  }

  /** At most one is open. @param {HTMLElement | null} chosen */
  togglePanel(chosen) {
    for (const panel of this.panels) {
      if (panel) panel.hidden = panel !== chosen || !panel.hidden;
    }
    this.player.announce();
  }

  toggleFullScreen() {
    void (this.host.matches(":fullscreen") ? document.exitFullscreen() : this.host.requestFullscreen());
  }

  /** @param {"microphone" | "webcam"} name */
  async toggleDevice(name) {
    // A second stream would take the place of the first, which could then never be closed.
    if (this.opening.has(name)) return;
    this.opening.add(name);
    const { media } = this.player.renderer;
    const open = name === "webcam" ? media.webcam : media.microphone?.device;
    open?.close();
    media[name] = null;
    try {
      if (!open && name === "webcam") media.webcam = await Webcam.open();
      if (!open && name === "microphone") {
        const device = await Microphone.open();
        media.microphone = { device, analyser: new Analyser(device) };
      }
    } catch (error) {
      this.reportError(`The ${name} cannot be opened: ${error instanceof Error ? error.message : ""}`);
    }
    this.opening.delete(name);
    if (!this.host.isConnected) this.player.closeDevices();
    this.player.announce();
  }

  /** @param {KeyboardEvent} event */
  handleKey(event) {
    const isOnImage = event.composedPath()[0] === this.player.canvas;
    /** @type {Record<string, (() => void) | false | undefined>} */
    const actions = {
      " ": isOnImage && this.togglePlaying.bind(this),
      ArrowLeft: isOnImage && this.seek.bind(this, this.player.time - SKIP_SECONDS),
      ArrowRight: isOnImage && this.seek.bind(this, this.player.time + SKIP_SECONDS),
      Home: isOnImage && this.seek.bind(this, 0),
      f: this.toggleFullScreen.bind(this),
      m: this.player.toggleSound.bind(this.player),
      Escape: this.togglePanel.bind(this, null),
    };
    const action = actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }
}
