// Builds elements. Text only ever becomes text nodes and attributes, so a sketch's names and code are never markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** The outlines of the icons, in a square of 24. */
const ICONS = {
  play: "M8 5v14l11-7z",
  pause: "M8 5v14M16 5v14",
  muted: "M4 9v6h4l5 4V5L8 9zM17 9l5 6M22 9l-5 6",
  sound: "M4 9v6h4l5 4V5L8 9zM17 8a6 6 0 0 1 0 8",
  microphone: "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5 11a7 7 0 0 0 14 0M12 18v3",
  webcam: "M3 7h12v10H3zM15 11l6-3v8l-6-3",
  controls: "M4 7h16M4 17h16M9 4v6M15 14v6",
  about: "M12 3a9 9 0 1 0 .01 0M12 11v6M12 7.5v.01",
  fullScreen: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
};

export class IconButton {
  /** @param {() => unknown} onclick */
  constructor(onclick) {
    const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
    svg.setAttribute("viewBox", "0 0 24 24");
    svg.append(path);
    this.path = path;
    this.element = element("button", { className: "icon", onclick }, svg);
  }

  /** @type {(icon: keyof typeof ICONS, label: string, isOn?: boolean) => HTMLButtonElement} */
  show(icon, label, isOn) {
    if (this.element.title !== label) this.path.setAttribute("d", ICONS[icon]);
    return Object.assign(this.element, {
      title: label,
      ariaLabel: label,
      ariaPressed: isOn === undefined ? null : String(isOn),
    });
  }
}
