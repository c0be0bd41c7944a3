// Keeps the sum of a mark's items in view, and saves from inside its comment.
{
  const form = byId("marking");
  const sum = byId("sum");

  function addUp() {
    const ticked = findAll("[data-points]:checked", form);
    const added = parseFloat(form.elements.new_points?.value.replace("−", "-").replace(",", ".")) || 0;
    const total = ticked.reduce((before, { dataset }) => before + Number(dataset.points), added);
    sum.value = Number(Math.min(Math.max(total, 0), sum.dataset.most).toFixed(2));
  }

  on("input draft:restored", "#marking", addUp);
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  addUp();
}
