// Keeps each box for η in step with the box for ε just before it, by 1 − ε = e^(−η). Only ε is sent.

function epsilonBefore(eta) {
  const boxes = [...eta.form.elements];
  return boxes[boxes.indexOf(eta) - 1];
}

function convertRate(from, to, digits, formula) {
  const value = formula(Number(from.value.replace(",", ".")));
  to.value = value > 0 && value < Infinity ? Number(value.toPrecision(digits)) : "";
}

function showEtas() {
  for (const eta of findAll("[data-eta]:not(:focus)")) {
    convertRate(epsilonBefore(eta), eta, 3, (epsilon) => -Math.log1p(-epsilon));
  }
}

document.addEventListener("input", ({ target }) => {
  if (!target.matches("[data-eta]")) return showEtas();
  convertRate(target, epsilonBefore(target), 5, (eta) => -Math.expm1(-eta));
  epsilonBefore(target).dispatchEvent(new Event("input", { bubbles: true }));
});
whenDrawn(showEtas);
