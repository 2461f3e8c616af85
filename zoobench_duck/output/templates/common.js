// Helpers shared by all pages. Untrusted text is inserted only as text nodes, never parsed as HTML.
"use strict";
const $ = (id) => document.getElementById(id);

function createElement(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child || child === 0));
  return element;
}

for (const button of document.querySelectorAll("[data-save]")) {
  button.onclick = () => {
    const svg = new XMLSerializer().serializeToString($(button.dataset.save).querySelector("svg.wide"));
    const href = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
    createElement("a", { href, download: `${document.title} ${button.dataset.save}.svg` }).click();
  };
}
