// The panels beside the image: the controls with the presets, and the credits with the source.

import { element } from "./dom.js";
import { clamp } from "./maths.js";

/** A slider has this many positions, unless its control has a step. */
const POSITIONS = 1000;

/** A widget, and the function that makes it show a control's numbers. @typedef {[HTMLElement, (numbers: number[]) => void]} Widget */

/** @type {(control: Control, index: number, set: (numbers: number[]) => void) => Widget} */
function slider(control, index, set) {
  const [low, high] = control.ranges[index];
  const isLogarithmic = control.isLogarithmic && low * high > 0;
  const step = control.step ?? (control.scalar === "float" ? (high - low) / POSITIONS : 1);
  const [min, max, increment] = (isLogarithmic ? [0, 1, 1 / POSITIONS] : [low, high, step]).map(String);
  const ariaLabel = control.value.length > 1 ? `${control.label} ${index + 1}` : control.label;
  const [input, output] = [element("input", { type: "range", min, max, step: increment, ariaLabel }), element("span")];
  input.oninput = () => {
    set(control.value.with(index, isLogarithmic ? low * (high / low) ** input.valueAsNumber : input.valueAsNumber));
  };
  /** @param {number[]} numbers */
  const show = (numbers) => {
    input.value = String(isLogarithmic ? Math.log(numbers[index] / low) / Math.log(high / low) : numbers[index]);
    output.textContent = input.ariaValueText = String(Number(numbers[index].toPrecision(3)));
  };
  return [element("div", { className: "slider" }, input, output), show];
}

/**
 * For the three numbers from `first` on.
 * @type {(control: Control, first: number, set: (numbers: number[]) => void) => Widget}
 */
function colorPicker(control, first, set) {
  const isArray = control.value.length > control.components;
  const ariaLabel = isArray ? `${control.label} ${first / control.components + 1}` : control.label;
  const picker = element("input", { type: "color", ariaLabel });
  picker.oninput = () => {
    const channels = [1, 3, 5].map((at) => parseInt(picker.value.slice(at, at + 2), 16) / 255);
    set(control.value.toSpliced(first, 3, ...channels));
  };
  /** @param {number} value */
  const hex = (value) =>
    Math.round(255 * clamp(value, 0, 1))
      .toString(16)
      .padStart(2, "0");
  /** @param {number[]} numbers */
  const show = (numbers) => {
    const digits = numbers.slice(first, first + 3).map(hex);
    picker.value = `#${digits.join("")}`;
  };
  return [picker, show];
}

/** @type {(control: Control, set: (numbers: number[]) => void) => Widget[]} */
function widgets(control, set) {
  const ariaLabel = control.label;
  if (control.widget === "trigger") {
    return [[element("button", { ariaLabel, onclick: set.bind(null, [1]) }, "Trigger"), () => undefined]];
  }
  if (control.widget === "menu") {
    const menu = element(
      "select",
      { ariaLabel },
      ...control.menu.map(([value, label]) => element("option", { value: String(value) }, label)),
    );
    menu.onchange = () => {
      set([Number(menu.value)]);
    };
    return [[menu, ([value]) => (menu.value = String(value))]];
  }
  if (control.widget === "color") {
    return control.value.flatMap((_, index) => {
      const channel = index % control.components;
      if (channel === 0) return [colorPicker(control, index, set)];
      return channel === 3 ? [slider(control, index, set)] : [];
    });
  }
  return control.value.map((_, index) => {
    if (control.widget === "slider") return slider(control, index, set);
    const box = element("input", { type: "checkbox", ariaLabel });
    box.onchange = () => {
      set(control.value.with(index, Number(box.checked)));
    };
    return [box, (numbers) => (box.checked = numbers[index] !== 0)];
  });
}

/** `null` if the page has no controls to show. @param {import("./player.js").Player} player */
export function controlsPanel(player) {
  const { renderer, show } = player;
  const { controls } = renderer;
  const listed = [...controls.byName.values()].filter(({ widget }) => widget);
  if (!show.showsControls || listed.length + show.presets.length === 0) return null;
  const presets = show.presets.map((preset) => {
    const onclick = () => {
      controls.applyPreset(preset.name);
      player.redraw();
    };
    const button = element("button", { onclick }, preset.name);
    player.addEventListener("change", () => {
      const isActive = String(controls.isAt(preset, renderer.beat(player.time)));
      if (button.ariaPressed !== isActive) button.ariaPressed = isActive;
    });
    return button;
  });
  const reset = element("button", { title: "Back to the author's values" }, "Reset");
  reset.onclick = () => {
    controls.reset();
    player.redraw();
  };
  const panel = element(
    "section",
    { ariaLabel: "Controls" },
    element("div", { className: "presets" }, ...presets, reset),
  );
  for (const control of listed) {
    const parts = widgets(control, (numbers) => {
      controls.set(control.name, numbers);
      player.redraw();
    });
    const label = element("span", { title: control.help ?? "" }, control.label);
    panel.append(
      element("div", { className: "control" }, label, element("div", {}, ...parts.map(([widget]) => widget))),
    );
    let shown = "";
    player.addEventListener("change", () => {
      const numbers = controls.keyed(control, renderer.beat(player.time));
      if (numbers.join() === shown) return;
      shown = numbers.join();
      for (const [, update] of parts) update(numbers);
    });
  }
  return panel;
}

/** @param {Show} show */
export function aboutPanel({ title, credits, sourceFiles }) {
  const files = sourceFiles.map(([name, text]) =>
    element("details", {}, element("summary", {}, name), element("pre", { tabIndex: 0 }, text)),
  );
  const paragraphs = [...credits, "Made with shadepad."].map((text) => element("p", {}, text));
  return element(
    "section",
    { ariaLabel: "About", className: files.length > 0 ? "wide" : "" },
    element("h1", {}, title),
    ...paragraphs,
    ...files,
  );
}
