"use strict";
const root = document.documentElement;
const tip = document.getElementById("tip");

// point shows what is known about an item, or nothing if it is null.
function point(item, x) {
  for (const lit of document.querySelectorAll(".lit")) lit.classList.remove("lit");
  tip.hidden = !item;
  if (!item) return;
  tip.textContent = item.dataset.tip;
  const box = item.getBoundingClientRect();
  // Where there is room, the tip stands beside a timeline and so hides none of it.
  const timeline = item.closest(".timeline");
  const beside = timeline ? timeline.getBoundingClientRect().left - tip.offsetWidth : -1;
  const left = beside >= 0 ? beside : x ?? box.left;
  const top = beside >= 0 ? box.top : box.bottom + 6;
  tip.style.left = Math.max(4, Math.min(left, root.clientWidth - tip.offsetWidth - 4)) + "px";
  tip.style.top = (top + tip.offsetHeight < innerHeight ? top : box.top - 6 - tip.offsetHeight) + "px";
  if (!timeline) return;
  item.classList.add("lit");
  const slots = timeline.querySelectorAll(".slot");
  for (const arrow of timeline.querySelectorAll(".arrow")) {
    if (arrow.dataset.to !== item.dataset.step) continue;
    arrow.classList.add("lit");
    slots[arrow.dataset.from].classList.add("lit");
  }
}

function goToLine(id) {
  const row = document.getElementById(id);
  if (!row) return;
  row.closest("details").open = true;
  location.hash = id;
  row.focus();
}

const itemOf = event => event.target.closest("[data-tip]");
document.addEventListener("mouseover", event => point(itemOf(event), event.clientX));
document.addEventListener("focusin", event => point(itemOf(event)));
document.addEventListener("scroll", () => point(document.querySelector("[data-tip]:focus-visible")), true);
document.addEventListener("click", event => goToLine(itemOf(event)?.dataset.line));

const moves = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };
document.addEventListener("keydown", event => {
  const group = event.target.closest("[data-group]");
  if (event.key === "Escape") point(null);
  if (!group || event.altKey) return;
  if (event.key === "Enter") goToLine(event.target.dataset.line);
  if (!(event.key in moves)) return;
  const items = [...group.querySelectorAll("[tabindex]")];
  items[items.indexOf(event.target) + moves[event.key]]?.focus();
  event.preventDefault();
});

document.getElementById("zoom").addEventListener("input", event => {
  document.getElementById("close-up").style.width = event.target.value * 100 + "%";
});

document.getElementById("theme").addEventListener("click", () => {
  const dark = root.className ? root.className === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.className = dark ? "light" : "dark";
});
