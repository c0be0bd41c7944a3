// Gives a projected passage the largest type in which it fits.

function fitPassage() {
  const box = document.querySelector(".passage");
  const spills = (each) => each.scrollWidth > each.clientWidth + 1 || box.scrollHeight > box.clientHeight;
  for (let size = 1.5; box && size > 0.5; size -= 0.05) {
    document.body.style.setProperty("--passage", `${size}rem`);
    if (![...box.children].some(spills)) return;
  }
}

document.fonts.addEventListener("loadingdone", fitPassage);
for (const type of ["load", "resize", "htmx:afterSettle"]) addEventListener(type, fitPassage);
