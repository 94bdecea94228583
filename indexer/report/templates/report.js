// Choosing a passage lights up both of its sides, and brings the other one into view.
// Without this script, its numbered badges are still plain links to each other.
document.addEventListener("click", (event) => {
  const chosen = event.target.closest("[data-passages]");
  const selectingText = chosen?.matches("mark") && !getSelection().isCollapsed;
  if (!chosen?.dataset.passages || selectingText) return;
  event.preventDefault();

  // Where passages overlap, each click moves on to the next of them.
  const panes = chosen.closest(".panes");
  const numbers = chosen.dataset.passages.split(" ");
  const number = numbers[(numbers.indexOf(panes.dataset.current) + 1) % numbers.length];
  panes.dataset.current = number;
  for (const part of panes.querySelectorAll("[data-passages]")) {
    part.classList.toggle("current", part.matches(`[data-passages~="${number}"]`));
  }

  const badge = chosen.closest(".text").querySelector(".badge.current");
  const counterpart = document.getElementById(badge.hash.slice(1));
  const level = Math.max(topOf(badge), topOf(badge.closest(".text")) + 16);
  counterpart.closest(".text").scrollTop += topOf(counterpart) - level;
  counterpart.scrollIntoView({ block: "nearest" });
  counterpart.focus({ preventScroll: true });
});

function topOf(element) {
  return element.getBoundingClientRect().top;
}
