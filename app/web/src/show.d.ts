// A sketch as data, as `app/engine/src/bake/page` writes it. Resources refer to each other by index.

/** The offset and the length of some bytes in the page's data. */
type Bytes = [number, number];
type Triple = [number, number, number];
type Formula = "width" | "height" | { number: number } | { control: string } | { apply: [string, Formula[]] };
/** The name of a feed, or an object with that name as its only key. See the engine's `Feed`. */
type Feed = string | FeedWithArgument;

interface FeedWithArgument {
  light?: [{ control: string; default: number[]; reach: number }, string];
  harmonics?: string;
  overlap?: string;
  "is-leaving"?: string;
  "texture-size"?: string;
  "is-bound"?: string;
  media?: [string, string];
  formulas?: Formula[];
  list?: Feed[];
}

/** For each keyframe its beat, its value, and the factors of t, t² and t³ on the way to the next. */
type Track = [number, number, number, number, number][];

interface Modulator {
  source: string;
  /** The periods in a second, and those that have passed at time 0. */
  cycles: [number, number];
  depth: number;
  /** The ticks by which audio is delayed. */
  delay: number;
  attack: number;
  release: number;
  band: [number, number];
  noiseOffset: number;
  weight: Track | null;
}

interface Control {
  name: string;
  label: string;
  help: string | null;
  scalar: "float" | "int" | "uint" | "bool";
  widget: "slider" | "checkbox" | "menu" | "color" | "trigger" | null;
  value: number[];
  /** The numbers in one element of an array, or else in the whole value. */
  components: number;
  /** For each number. */
  ranges: [number, number][];
  step: number | null;
  isLogarithmic: boolean;
  menu: [number, string][];
  /** Only `adjustablePasses` can change it. */
  isConstant: boolean;
  /** Nothing can change it: it is fed, or decides which code is compiled. */
  isFixed: boolean;
  tracks: (Track | null)[];
  modulators: Modulator[][];
}

interface Preset {
  name: string;
  /** A control that `isCued` has its tracks from cues, which a preset replaces. */
  controls: { name: string; value: number[]; modulators: Modulator[][]; isCued: boolean }[];
}

interface TargetDesc {
  size: [Formula, Formula, Formula];
  shape: GPUTextureViewDimension;
  format: GPUTextureFormat;
  isDrawn: boolean;
  isStored: boolean;
  hasMipmaps: boolean;
  hasFeedback: boolean;
}

interface BufferDesc {
  size: number;
  stride: number;
  elements: Formula;
}

interface VideoDesc {
  /** A WebM file, or else the frames of a GIF with the time at which each ends. */
  bytes: Bytes;
  ends: number[] | null;
  rate: number;
  frames: number;
  framesBehind: number;
}

/** A texture that no pass writes. Without a content it is empty. */
interface TextureDesc {
  size: Triple;
  shape: GPUTextureViewDimension;
  format: GPUTextureFormat;
  hasMipmaps: boolean;
  samples: number;
  /** Each byte is given as its difference from the one four bytes before. */
  texels?: Bytes;
  jpeg?: Bytes;
  keyboard?: true;
  /** Without a clip, the microphone or the soundtrack is heard. */
  audio?: { layout: string; clip: number | null };
  video?: VideoDesc;
  webcam?: { flip: boolean };
}

interface Source {
  name: string;
  texture?: number;
  target?: number;
  isFeedback?: boolean;
  isNothing?: boolean;
}

interface Member {
  offsets: number[];
  scalar: Control["scalar"];
  control?: string;
  feed?: Feed;
}

interface Binding {
  group: number;
  layout: GPUBindGroupLayoutEntry;
  /** The offset and the size of a block within one run's uniforms. */
  uniforms?: [number, number];
  buffer?: number;
  /** The size of the buffer in which loops report that they have run out of budget. */
  loops?: number;
  source?: number;
  hasLevels?: boolean;
  atomicTarget?: number;
  sampler?: GPUSamplerDescriptor;
  /** It is of a texture with 32-bit floats, which not every adapter can filter. */
  isFloat32?: boolean;
}

/** A stretch of the timeline up to the next one. The overlap's progress is linear in the time. */
interface SceneSegment {
  from: number;
  runs: boolean;
  progress: [number, number] | null;
  isLeaving: boolean;
  fades: boolean;
}

interface DrawDesc {
  outputs: number[];
  depth: number | null;
  clear: [number, number, number, number] | null;
  clearsDepth: boolean;
  vertices: Formula;
  instances: Formula;
  /** For a pass without a vertex shader. */
  vertexWgsl: string | null;
  hasFragment: boolean;
  mesh: { vertices: Bytes; indices: Bytes; layout: GPUVertexBufferLayout } | null;
  targets: GPUColorTargetState[];
  primitive: GPUPrimitiveState;
  depthStencil: GPUDepthStencilState | null;
}

interface PassDesc {
  name: string;
  wgsl: string;
  /** The same with filtering in the shader, for adapters that cannot filter 32-bit floats. */
  unfilteredWgsl: string | null;
  bindings: Binding[];
  sources: Source[];
  members: Member[];
  uniformStride: number;
  model: number[];
  harmonics: number[];
  writes: number[];
  /** The targets that the pass reads as they were, each with whether it draws over that. */
  feedback: [number, boolean][];
  /** Zero for a pass that runs once. */
  iterations: number;
  /** A pass that runs once does so again when its values change, unless it seeds a simulation. */
  isSeed: boolean;
  /** The earlier passes that run once and that this one reads. If it runs once too, it follows them. */
  oncePasses: string[];
  isSimulated: boolean;
  scenes: SceneSegment[];
  draw: DrawDesc | null;
  /** For a compute pass, the invocations unless they follow from what it writes, and those of a workgroup. */
  invocations: [Formula, Formula, Formula] | null;
  workgroup: Triple;
}

interface Gesture {
  time: number;
  screen: [number, number];
  hover: [number, number] | null;
  drag: [number, number, number, number];
  buttons: Triple;
  /** The indices of the keyboard's texels that are set. */
  keys: number[];
}

interface Show {
  title: string;
  credits: string[];
  sourceFiles: [string, string][];
  showsControls: boolean;
  blitWgsl: string;
  controls: Control[];
  presets: Preset[];
  passes: PassDesc[];
  /** The same passes, with their constants as uniforms. */
  adjustablePasses: PassDesc[] | null;
  targets: TargetDesc[];
  buffers: BufferDesc[];
  textures: TextureDesc[];
  screen: number;
  isTransparent: boolean;
  /** A width and a height. Without them, the image fills the player. */
  aspectRatio: number[] | null;
  /** The eye, the target and the field of view, if no control has them. */
  camera: [Triple, Triple, [number]];
  navigation: "orbit" | "fly" | "flat" | null;
  /** `null` for a sketch without a simulation. */
  stepRate: number | null;
  stateDependsOnSize: boolean;
  isStill: boolean;
  tempo: { bpm: number; firstBeat: number };
  length: number | null;
  sceneEnds: number[];
  /** The time and the length of each step that a take sets, and each change of its gestures. */
  take: { ticks: [number, number][]; gestures: Gesture[] };
  usesPointer: boolean;
  /** The take's strokes keep their proportions on a screen of another shape. */
  hasBrush: boolean;
  usesKeyboard: boolean;
  usesLevels: boolean;
  hearsAudio: boolean;
  /** Audio files. */
  clips: Bytes[];
  soundtrack: number | null;
  sound: { pass: PassDesc; target: TargetDesc; seconds: number } | null;
}
