// Keyboard control. A key presses the element that has it as its data-key, or as its data-item-key in the current item.
"use strict";

const items = () => [...document.querySelectorAll("[data-item]")];
const currentItem = () => document.querySelector("[data-item][aria-current]");
const judgedItems = [];

function choose(item) {
  if (!item) return;
  currentItem()?.removeAttribute("aria-current");
  item.setAttribute("aria-current", "true");
  item.focus({ preventScroll: true });
  item.scrollIntoView({ block: "nearest" });
}

function move(from, steps) {
  choose(items()[items().indexOf(from) + steps]);
}

function elementFor(key) {
  if (key === "u" && judgedItems.length) return judgedItems.at(-1).querySelector("[value=undo]");
  const name = CSS.escape(key);
  return currentItem()?.querySelector(`[data-item-key="${name}"]`) ?? document.querySelector(`[data-key="${name}"]`);
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.isComposing) return;
  if (target.matches("textarea, select, input[type=search]")) {
    if (key === "Escape") target.blur();
    if (key === "Enter" && (event.ctrlKey || event.metaKey)) target.form.requestSubmit();
    return;
  }
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "Enter" && !target.matches("[data-item]")) return;
  if (currentItem() && (key === "j" || key === "k")) return move(currentItem(), key === "j" ? 1 : -1);
  const element = elementFor(key);
  // A key that is held down must not decide things that nobody has read.
  if (!element || event.repeat) return;
  event.preventDefault();
  if (element.matches("textarea, input")) {
    element.focus();
    element.setSelectionRange(element.value.length, element.value.length);
  } else {
    element.click();
  }
});

// The next item is current at once, so that judging never waits for the server.
document.addEventListener("submit", (event) => {
  const item = event.target.closest("[data-item]");
  if (!item) return;
  const undone = event.submitter.value === "undo";
  if (judgedItems.includes(item)) judgedItems.splice(judgedItems.indexOf(item), 1);
  if (!undone) judgedItems.push(item);
  move(item, undone ? 0 : 1);
});

document.addEventListener("click", ({ target }) => {
  target.closest("[data-dismisses]")?.parentElement.remove();
  if (target.closest("#more")) {
    // Those that were passed over are still pending, and would come first again.
    const more = document.getElementById("more");
    const address = new URL(more.href);
    const passedOver = items().length - 1 - judgedItems.length;
    address.searchParams.set("skip", Number(address.searchParams.get("skip")) + passedOver);
    more.href = address;
  }
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submits]")) target.form.submit();
});

for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, () => (document.getElementById("offline").hidden = false));
}

document.addEventListener("htmx:load", ({ target }) => {
  const queue = target.querySelector(".queue");
  const current = queue?.querySelector("[aria-current]");
  if (current) queue.scrollTo(current.offsetLeft - 40, current.offsetTop - queue.clientHeight / 2);
});
