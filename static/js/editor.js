// The editor of lessons: dragging a step, and keeping the open step in the address and in view.
{
  let dragged, lastPlace;

  on("dragstart dragend", "#outline li", (row, { type }) => (dragged = type === "dragstart" && row));

  on("dragover dragleave drop", "#outline li", (row, event) => {
    if (!dragged) return;
    event.preventDefault();
    row.classList.toggle("aimed", event.type === "dragover");
    if (event.type !== "drop") return;
    const { step, at, drop } = byId("outline").elements;
    [step.value, at.value] = [dragged.id, [...row.parentElement.children].indexOf(row)];
    drop.click();
  });

  // Leaving a field saves it now, before a click can open another step.
  on("change", "form", (form) => form.requestSubmit());

  function followOpenStep() {
    const row = document.querySelector("[aria-current=true]");
    const place = row && row.id + byId("outline").elements.at.value;
    if (!row || place === lastPlace) return;
    lastPlace = place;
    history.replaceState(null, "", `?step=${row.id}`);
    row.scrollIntoView({ block: "nearest" });
  }

  whenDrawn(followOpenStep);
}
