// Keeps what is typed or arranged in a form with data-draft, until the server has taken the form.
//
// A draft belongs to one person, one action and one value of data-draft, such as an exercise's turn.
// A field comes back only while the server draws it as it did at the time, so newer work stays.

const drafts = storedUnder("arena-draft:");
const draftName = (form) => `${document.body.dataset.person} ${form.getAttribute("action")} ${form.dataset.draft}`;

const forgetDraft = (form) => drafts.remove(draftName(form));

{
  const controlsOf = (form, name) => [...form.elements].filter((control) => control.name === name);
  const isTickable = ({ type }) => type === "checkbox" || type === "radio";
  const tell = (target, detail) => target.dispatchEvent(new CustomEvent("draft:restored", { bubbles: true, detail }));

  function asDrawn(controls) {
    const values = controls.flatMap((control) => {
      if (isTickable(control)) return control.defaultChecked ? [control.value] : [];
      if (control.options) return [...control.options].filter((each) => each.defaultSelected).map(({ value }) => value);
      return control.type === "hidden" ? [] : [control.defaultValue];
    });
    return JSON.stringify(values);
  }

  document.addEventListener("input", ({ target: { form, name } }) => {
    if (!name || !form?.matches("[data-draft]")) return;
    const fields = drafts.get(draftName(form))?.fields ?? {};
    // A refused form is drawn again with what was typed, and a later page without it.
    const drawn = new Set(fields[name]?.drawn).add(asDrawn(controlsOf(form, name)));
    fields[name] = { drawn: [...drawn], values: new FormData(form).getAll(name) };
    drafts.set(draftName(form), { name: draftName(form), fields, stamp: Date.now() });
  });

  // Hidden inputs are a script's own, so it hears the event and arranges them.
  function restoreField(form, name, { drawn, values }) {
    const controls = controlsOf(form, name);
    const isShown = JSON.stringify(values) === JSON.stringify(new FormData(form).getAll(name));
    if (isShown || !controls.length || !drawn.includes(asDrawn(controls))) return;
    controls.forEach((control, at) => {
      if (isTickable(control)) control.checked = values.includes(control.value);
      else if (control.type !== "hidden") control.value = values[at];
    });
    tell(controls[0], values);
    if (!form.dataset.queue && !form.querySelector(".unsaved")) markUnsaved(form);
  }

  function markUnsaved(form) {
    const mark = Object.assign(document.createElement("p"), { className: "unsaved" });
    const discard = Object.assign(document.createElement("button"), { type: "button", className: "link" });
    discard.append("Discard it");
    discard.addEventListener("click", () => (forgetDraft(form), form.reset(), mark.remove(), tell(form)));
    mark.append("What you typed here is not saved yet. ", discard);
    form.prepend(mark);
    form.closest("details")?.setAttribute("open", "");
  }

  function restore() {
    for (const form of findAll("form[data-draft]")) {
      const fields = drafts.get(draftName(form))?.fields ?? {};
      for (const [name, field] of Object.entries(fields)) restoreField(form, name, field);
    }
  }

  // The server answers a form that it has taken with a redirect. For a queued one, see outbox.js.
  when("htmx:beforeOnLoad", ({ detail: { elt, xhr } }) => {
    if (xhr.status === 200 && xhr.getResponseHeader("HX-Redirect")) forgetDraft(elt);
  });

  when("submit", ({ target: form, defaultPrevented }) => {
    if (!defaultPrevented) remember("posted", draftName(form));
    if (!form.matches("[action$='/sign-out'], [action$='/leave']")) return;
    for (const { name } of drafts.all()) drafts.remove(name);
  });

  if (performance.getEntriesByType("navigation")[0]?.redirectCount) drafts.remove(recall("posted"));
  remember("posted", null);

  whenDrawn(restore);
}
