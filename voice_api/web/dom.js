// Builds the page from nodes and text. Nothing is ever parsed as markup.

const ICONS = {
  microphone: "M12 3a3 3 0 0 0-3 3v5a3 3 0 0 0 6 0V6a3 3 0 0 0-3-3zM5.5 11a6.5 6.5 0 0 0 13 0M12 17.5V21",
  keyboard: "M5 6h14a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V8a2 2 0 0 1 2-2zM7 10.3h.01M10.3 10.3h.01M13.7 10.3h.01M17 10.3h.01M8 14.5h8",
  wheel: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 10a2.3 2.3 0 1 0 0 4.6 2.3 2.3 0 0 0 0-4.6zM3.2 11l6.5 1M20.8 11l-6.5 1M12 14.6V21",
  settings: "M4 7h9M17 7h3M4 17h3M11 17h9M15 4.8a2.2 2.2 0 1 0 0 4.4 2.2 2.2 0 0 0 0-4.4zM9 14.8a2.2 2.2 0 1 0 0 4.4 2.2 2.2 0 0 0 0-4.4z",
  drafts: "M5 5h14a2 2 0 0 1 2 2v10a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V7a2 2 0 0 1 2-2zM4 7.5l8 6 8-6",
  file: "M7 3h7l5 5v11a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2zM9 13.5v1M12 11v6M15 13v2",
  up: "M12 19V5M6 11l6-6 6 6",
  close: "M6 6l12 12M18 6 6 18",
  warning: "M12 4 3 19.5h18zM12 10v4M12 16.8h.01",
};

export const byId = (id) => document.getElementById(id);

/** `h("p.quiet", {onclick}, "text")`. Children that are null, false or empty are left out. */
export function h(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  if (children[0]?.constructor === Object) {
    for (const [key, value] of Object.entries(children.shift())) {
      if (typeof value === "function") element.addEventListener(key.slice(2), value);
      else element.setAttribute(key, value);
    }
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

export function button(label, onclick, kind = "plain") {
  return h(`button.${kind}`, { type: "button", onclick }, label);
}

/** A number for the style sheet. The policy forbids style attributes. */
export function withValue(element, name, value) {
  element.style.setProperty(`--${name}`, value);
  return element;
}
