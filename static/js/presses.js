// A tap or a key does what the person saw, once.
{
  const CONTROLS = "a[href], button, label, summary, .road";
  const NEAR_PX = 24;
  const RECENT_MS = 10000; // an impatient thumb waits this long for a slow page
  const GUARD_MS = 600;
  const DRUMMING_MS = 1500; // a run of taps takes longer to stop
  const BOUNCE_MS = 500;
  const DOUBLE_TAP_MS = 350;
  let guarding = null;
  let lastMove = null;

  // The last press may have been on the page before this one.
  const recentTaps = () => (recall("taps") ?? []).filter(({ at }) => Date.now() - at < RECENT_MS);

  // Two controls that do the same thing are one control, even if one has replaced the other.
  function purposeOf(control) {
    const { form, href, id, name, value } = control.control ?? control;
    const moment = [form?.getAttribute("action"), form?.dataset.slot, form?.elements.step?.value];
    return [href, id, name, value, ...moment].join();
  }

  function controlsNear({ x, y }) {
    return findAll(CONTROLS).filter((control) => {
      const { left, right, top, bottom, width } = control.getBoundingClientRect();
      return width && Math.max(left - x, x - right, top - y, y - bottom) < NEAR_PX;
    });
  }

  // A control that appears under the thumb ignores taps until they have paused.
  function guard() {
    for (const tap of recentTaps()) {
      for (const control of controlsNear(tap)) {
        if (tap.seen.includes(purposeOf(control))) continue;
        control.classList.add("just-appeared");
        if (!guarding) waitForPause();
      }
    }
  }

  function waitForPause() {
    clearTimeout(guarding);
    guarding = setTimeout(release, recentTaps().length > 2 ? DRUMMING_MS : GUARD_MS);
  }

  function release() {
    guarding = null;
    remember("taps", []);
    for (const control of findAll(".just-appeared")) {
      control.classList.remove("just-appeared");
    }
  }

  document.addEventListener("pointerdown", ({ clientX: x, clientY: y, target }) => {
    const near = controlsNear({ x, y });
    if (!target.closest(CONTROLS)) {
      // Whoever keeps tapping a move does mean to make it.
      if (near.some((control) => control.matches(".just-appeared:not(.move)"))) waitForPause();
      return;
    }
    const tap = { x, y, at: Date.now(), seen: near.map(purposeOf) };
    remember("taps", [...recentTaps().filter(({ at }) => tap.at - at < 2 * GUARD_MS).slice(-3), tap]);
  });

  whenDrawn(guard);

  // A double tap makes one move, even if the answer to its first half is back before the second.
  on("click", "[data-queue=first] :is(button:not([type=button]), .road)", (_, event) => {
    if (!event.detail) return; // a key's click has no count
    const { x, y, timeStamp: at } = event;
    const isNear = lastMove && Math.hypot(x - lastMove.x, y - lastMove.y) < NEAR_PX;
    if (!isNear || at - lastMove.at > DOUBLE_TAP_MS) return (lastMove = { x, y, at });
    event.preventDefault();
    event.stopImmediatePropagation();
  }, { capture: true });

  // A clicked button takes no focus, or the space bar, meant to scroll, would press it again.
  on("mousedown", "button", (button, event) => {
    event.preventDefault();
    // A sign from the keypad leaves its box in focus, so that a phone's own keyboard stays open.
    if (!button.matches("[data-insert]")) document.activeElement.blur();
  });

  // An element's data-key lists the keys that press it.
  document.addEventListener("keydown", (event) => {
    const focused = event.target;
    const typing = focused.matches("textarea, select, input:not([type=checkbox], [type=range])");
    const native =
      (event.key === "Enter" && focused.matches("a, button, summary")) ||
      (event.key === " " && focused.matches("button, summary, input")) ||
      (event.key.startsWith("Arrow") && focused.matches("[type=range], .scroll"));
    // Enter confirms what was set. A browser would press the form's first button, which is a move.
    if (event.key === "Enter" && focused.matches(".board input")) return event.preventDefault();
    if (typing || native || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    const key = event.key === " " ? "Space" : event.key;
    const control = document.querySelector(`[data-key~="${CSS.escape(key)}"]`);
    if (!control || control.closest("[inert]")) return;
    event.preventDefault();
    // A clicker can send one press twice, and the second would arrive in time for the next step.
    const [last, purpose] = [recall("key"), purposeOf(control)];
    const bounced = last?.key === key && Math.abs(Date.now() - last.at) < BOUNCE_MS;
    if (bounced && last.purpose !== purpose && control.type !== "range") return;
    remember("key", { key, purpose, at: Date.now() });
    press(control);
  });
}

// A slider flips from end to end.
function press(control) {
  if (control.type !== "range") return control.click();
  set(control, control.valueAsNumber > 0.5 ? 0 : 1);
}
