// The textures that no pass writes: images, and those that the keyboard, audio and video refill for each frame.

import { ANALYSIS_MEMORY, Analyser } from "./analyser.js";
import { Clip } from "./clip.js";
import { Texture } from "./gpu.js";
import { clamp } from "./maths.js";
import { Grabber, Video } from "./video.js";

/** Each byte is stored as its difference from the same channel of the texel before. @param {Uint8Array} differences */
function accumulate(differences) {
  const texels = new Uint8Array(differences);
  for (let index = 4; index < texels.length; index++) texels[index] += texels[index - 4];
  return texels;
}

export class Media {
  /**
   * @param {import("./gpu.js").Gpu} gpu
   * @param {import("./bundle.js").Bundle} bundle
   */
  static async load(gpu, bundle) {
    const clips = await Promise.all(bundle.show.clips.map((bytes) => Clip.decode(bundle.bytes(bytes))));
    const media = new Media(gpu, bundle, clips);
    for (const [index, { texels, jpeg, size }] of bundle.show.textures.entries()) {
      if (texels) media.textures[index].upload(accumulate(bundle.bytes(texels)));
      if (jpeg)
        media.textures[index].upload(new Grabber(size).grab(await createImageBitmap(new Blob([bundle.bytes(jpeg)]))));
    }
    return media;
  }

  /**
   * @param {import("./gpu.js").Gpu} gpu
   * @param {import("./bundle.js").Bundle} bundle
   * @param {Clip[]} clips
   */
  constructor(gpu, bundle, clips) {
    const { show } = bundle;
    this.show = show;
    this.textures = show.textures.map((desc) => new Texture(gpu, desc.size, desc));
    this.videos = show.textures.map(
      ({ video }, index) => video && new Video(video, bundle.bytes(video.bytes), this.textures[index]),
    );
    this.grabbers = show.textures.map(({ webcam, size }) => webcam && new Grabber(size));
    this.analysers = clips.map((clip) => new Analyser(clip));
    /** That of the soundtrack or of the sound shader. */
    this.soundtrack = show.soundtrack === null ? null : this.analysers[show.soundtrack];
    this.silence = new Analyser(new Clip([new Float32Array(), new Float32Array()]));
    /** @type {{ device: import("./clip.js").Microphone, analyser: Analyser } | null} */
    this.microphone = null;
    /** @type {import("./video.js").Webcam | null} */
    this.webcam = null;
  }

  /** What the sketch hears unless a sampler has a file of its own. */
  get heard() {
    return this.microphone?.analyser ?? this.soundtrack ?? this.silence;
  }

  /**
   * @param {number} time
   * @param {number[]} keys
   * @param {boolean} isExact Whether to wait for videos.
   */
  async update(time, keys, isExact) {
    const sumsAll = this.show.textures.some(({ audio }) => audio?.layout === "fft-integrated");
    if (this.show.hearsAudio) await this.heard.clip.fill(sumsAll ? 0 : time - ANALYSIS_MEMORY, time);
    for (const analyser of [...this.analysers, this.soundtrack])
      analyser?.seek(clamp(time, -1, analyser.clip.seconds + 5));
    this.microphone?.analyser.seek(this.microphone.device.listen());
    for (const [index, { keyboard, audio, webcam, size }] of this.show.textures.entries()) {
      const [texture, grabber] = [this.textures[index], this.grabbers[index]];
      if (keyboard) texture.upload(new Uint8Array(256 * size[1]).map((_, key) => (keys.includes(key) ? 255 : 0)));
      if (audio)
        texture.upload((audio.clip === null ? this.heard : this.analysers[audio.clip]).texels(audio.layout, size[0]));
      if (grabber && this.webcam) texture.upload(grabber.grab(this.webcam.element, webcam?.flip));
      await this.videos[index]?.update(time, isExact);
    }
  }

  pauseVideos() {
    for (const video of this.videos) video?.element.pause();
  }

  /** Something about the video or the audio in a texture. @type {(texture: number, name: string, time: number) => number} */
  value(texture, name, time) {
    const [{ audio, webcam }, video] = [this.show.textures[texture], this.videos[texture]];
    if (video) return video.value(name, time);
    const seconds = audio && audio.clip !== null ? this.analysers[audio.clip].clip.seconds : undefined;
    if (name === "time" && (audio ?? webcam)) return clamp(time, 0, seconds ?? Infinity);
    return name === "duration" ? (seconds ?? 0) : 0;
  }
}
