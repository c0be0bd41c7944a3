// The editor of lessons: dragging a step, and keeping the open step in the address and in view.
{
  const rowAt = (target) => target.closest?.("#outline li");
  let dragged, lastPlace;

  document.addEventListener("dragstart", ({ target }) => (dragged = rowAt(target)));

  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      const row = dragged && rowAt(event.target);
      if (!row) return;
      event.preventDefault();
      row.classList.toggle("aimed", type === "dragover");
      if (type !== "drop") return;
      const { step, at, drop } = row.closest("form").elements;
      [step.value, at.value] = [dragged.id, [...row.parentElement.children].indexOf(row)];
      drop.click();
    });
  }

  // Leaving a field saves it now, before a click can open another step.
  document.addEventListener("change", ({ target }) => target.form.requestSubmit());

  function followOpenStep() {
    const row = document.querySelector("[aria-current=true]");
    const place = row && row.id + document.forms.outline.elements.at.value;
    if (!row || place === lastPlace) return;
    lastPlace = place;
    history.replaceState(null, "", `?step=${row.id}`);
    row.scrollIntoView({ block: "nearest" });
  }

  for (const type of ["load", "htmx:afterSettle"]) addEventListener(type, followOpenStep);
}
