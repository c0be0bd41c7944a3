// Gives the projector's text the largest type in which it fits.

function fitType() {
  const box = document.querySelector(".passage, .whole");
  const spills = (each) => each.scrollWidth > each.clientWidth + 1 || box.scrollHeight > box.clientHeight;
  for (let size = 1.5; box && size > 0.5; size -= 0.05) {
    document.body.style.setProperty("--fit", `${size}rem`);
    if (![...box.querySelectorAll(":scope > *, li")].some(spills)) return;
  }
}

document.fonts.addEventListener("loadingdone", fitType);
for (const type of ["load", "resize", "htmx:afterSettle"]) addEventListener(type, fitType);
