"use strict";

// Words and elements. Text only ever becomes a text node, so nothing in a user's file can be markup.

const byId = (id) => document.getElementById(id);
const CATALOGUE = JSON.parse(byId("catalogue").textContent);

const language = () => CATALOGUE.languages[document.documentElement.lang];
const say = (key) => language().words[key];

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter(Boolean));
  return made;
}

// Whatever had the keyboard's focus gets it back, if something with its id is drawn again.
function show(id, ...children) {
  const focused = document.activeElement;
  byId(id).replaceChildren(...children.flat().filter(Boolean));
  if (focused?.id && !focused.isConnected) byId(focused.id)?.focus({ preventScroll: true });
}

function options(choices, chosen) {
  return choices.map(([value, words]) => element("option", { value, selected: value === chosen }, words));
}

// An option's name looks as it does over its field, and is never broken at the end of a line.
function withFlags(text) {
  return text
    .split(/(--[a-z][a-z-]*)/)
    .map((part, at) => (at % 2 ? element("code", { className: "flag" }, part) : part));
}

function lines(texts, className) {
  return (
    texts.length > 0 &&
    element(
      "ul",
      { className },
      texts.map((text) => element("li", {}, withFlags(text))),
    )
  );
}

// A wide table scrolls by itself, and the keyboard can reach it to do that.
function scrolling(id, label, table) {
  return element("div", { id, className: "scrolling", role: "region", ariaLabel: label, tabIndex: 0 }, table);
}

function downloadLink(file, className, ...children) {
  const link = element("a", { className, href: "#", download: file.name }, ...children);
  link.onclick = () => {
    const address = (link.href = URL.createObjectURL(file));
    setTimeout(() => URL.revokeObjectURL(address), 60_000);
  };
  return link;
}
