// Dragging a card, with any that lie on it, to an area that it may go to.

const LEAST_DRAG_PX = 6;

function overlap(one, other) {
  const width = Math.min(one.right, other.right) - Math.max(one.left, other.left);
  const height = Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top);
  return Math.max(0, width) * Math.max(0, height);
}

// choicesWith lists the choices for a card, and play makes one.
export function allowDragging(felt, choicesWith, play) {
  let drag = null;
  let hasJustDragged = false;

  felt.addEventListener("pointerdown", (event) => {
    hasJustDragged = false;
    const card = event.target.closest(".draggable");
    if (!card || event.button !== 0 || drag) return;
    const slot = card.parentElement;
    const slots = [...slot.parentElement.children];
    const areaNamed = (name) => [...felt.querySelectorAll(".area")].find((area) => area.dataset.name === name);
    drag = {
      card,
      start: event,
      run: slot.closest(".column") ? slots.slice(slots.indexOf(slot)) : [slot],
      targets: choicesWith(slot.dataset.card).filter(({ to }) => to).map((choice) => ({ choice, area: areaNamed(choice.to) })),
    };
  });

  addEventListener("pointermove", (event) => {
    if (event.pointerId !== drag?.start.pointerId) return;
    const [x, y] = [event.clientX - drag.start.clientX, event.clientY - drag.start.clientY];
    hasJustDragged ||= Math.hypot(x, y) >= LEAST_DRAG_PX;
    if (!hasJustDragged) return;
    for (const slot of drag.run) slot.style.cssText = `translate: ${x}px ${y}px; z-index: 5`;
    for (const { area } of drag.targets) area.classList.add("target");
  });

  function drop(event) {
    if (event.pointerId !== drag?.start.pointerId) return;
    const { card, run, targets } = drag;
    drag = null;
    if (!hasJustDragged) return;
    const covered = ({ area }) => overlap(card.getBoundingClientRect(), area.getBoundingClientRect());
    const [best] = targets.filter(covered).sort((one, other) => covered(other) - covered(one));
    for (const slot of run) slot.removeAttribute("style");
    for (const { area } of targets) area.classList.remove("target");
    if (best && event.type === "pointerup") play(best.choice);
  }
  addEventListener("pointerup", drop);
  addEventListener("pointercancel", drop);

  // The click that ends a drag is not a tap.
  felt.addEventListener("click", (event) => hasJustDragged && event.detail > 0 && event.stopPropagation(), true);
}
