// A page may have several forms. Saving one reloads it, so what was typed in the others is kept.
{
  const keyOf = (form) => `arena-unsaved:${form.getAttribute("action")}`;
  const typedIn = (form) => JSON.parse(sessionStorage.getItem(keyOf(form))) ?? {};

  document.addEventListener("input", ({ target }) => {
    const { form, name, type } = target;
    if (!form?.matches(".remembered")) return;
    const typed = { ...typedIn(form), [name]: type === "checkbox" ? target.checked : target.value };
    sessionStorage.setItem(keyOf(form), JSON.stringify(typed));
  });

  document.addEventListener("htmx:beforeOnLoad", ({ detail: { elt, xhr } }) => {
    if (xhr.getResponseHeader("HX-Redirect")) sessionStorage.removeItem(keyOf(elt));
  });

  for (const form of document.querySelectorAll("form.remembered")) {
    for (const [name, value] of Object.entries(typedIn(form))) {
      const field = form.elements[name];
      const property = field?.type === "checkbox" ? "checked" : "value";
      if (!field || field[property] === value) continue;
      field[property] = value;
      form.classList.add("unsaved");
      form.closest("details")?.setAttribute("open", "");
    }
  }
}
