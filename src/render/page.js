"use strict";

// Shows a line chart's values under the pointer, a finger or the arrow keys.
// Names are users' text, so they reach the page through textContent alone.

function element(className, text = "") {
  const made = document.createElement("div");
  made.className = className;
  made.textContent = text;
  return made;
}

// The page ends each value with a line break.
function listed(text) {
  return text.split("\n").slice(0, -1);
}

function showValuesOf(figure) {
  const plot = figure.querySelector(".plot");
  const flag = figure.querySelector("[data-flags]");
  const labels = listed(figure.dataset.labels);
  const lines = Array.from(figure.querySelectorAll("[data-values]"), (entry) => ({
    name: entry.textContent,
    style: entry.className,
    values: listed(entry.dataset.values),
  }));
  const last = labels.length - 1;
  const cursor = element("cursor");
  const tip = element("tip");
  tip.setAttribute("role", "status");
  let shown = 0;

  function show(index) {
    shown = Math.max(0, Math.min(last, index));
    tip.replaceChildren(element("when", labels[shown]));
    for (const line of lines) {
      if (line.values[shown]) tip.append(element(`series ${line.style}`, `${line.name}: ${line.values[shown]}`));
    }
    if (flag && flag.dataset.flags[shown] === "1") tip.append(element("flagged", flag.textContent));
    plot.append(cursor, tip);

    const width = plot.clientWidth;
    const x = last > 0 ? (shown / last) * width : width / 2;
    const beside = x > width / 2 ? x - tip.offsetWidth - 10 : x + 10;
    cursor.style.left = `${x}px`;
    tip.style.left = `${Math.max(0, Math.min(width - tip.offsetWidth, beside))}px`;
  }

  function follow(event) {
    const box = plot.getBoundingClientRect();
    show(Math.round(((event.clientX - box.left) / box.width) * last));
  }

  function hide() {
    cursor.remove();
    tip.remove();
  }

  plot.addEventListener("pointermove", follow);
  plot.addEventListener("pointerdown", follow);
  // A finger leaves as it lifts, which is when the values can be read.
  plot.addEventListener("pointerleave", (event) => event.pointerType === "touch" || hide());
  plot.addEventListener("pointercancel", hide);
  plot.addEventListener("blur", hide);
  plot.addEventListener("keydown", (event) => {
    const target = { ArrowLeft: shown - 1, ArrowRight: shown + 1, Home: 0, End: last }[event.key];
    if (target === undefined) return;
    event.preventDefault();
    show(target);
  });
}

document.querySelectorAll("figure.lines").forEach(showValuesOf);

// Paper cannot be unfolded. The style sheet does this too, but only in recent browsers.
addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll("details:not([open])");
  closed.forEach((details) => (details.open = true));
  addEventListener("afterprint", () => closed.forEach((details) => (details.open = false)), { once: true });
});
