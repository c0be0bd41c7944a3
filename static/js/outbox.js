// The one queue for moves, bets and written answers. What is entered stays in the browser's
// storage, and is sent again, until the server has said that it is saved or refused for good.
//
// A form joins with data-queue, which says what a second entry does while one is waiting:
//   first   it is turned away, since it would be a move in a round that nobody has seen yet
//   latest  it replaces the one that is waiting
//   text    the same, on each keystroke, and a refused text is kept
//   taps    it lines up behind the others, and they travel together
// Forms with the same data-slot share one place in the queue.
// What is entered on a page with data-owner is taken up again only by pages with the same owner.
{
  const RETRY_MS = 1000;
  const SLOW_MS = 700;
  const TYPING_MS = 700;
  const FLASH_MS = 2500;
  const MOST_TAPS = 100; // in one request
  const USUAL_WAIT_MS = 100; // at a server that is busy, but has no queue
  const LONGEST_PAUSE_MS = 2000;

  const stored = storedUnder("arena-outbox:");
  const entries = new Map();
  const timers = new Map();
  const receipts = new WeakMap(); // what each said before it said "Sending"
  const status = byId("outbox");
  const thisPage = Math.random().toString(36).slice(2);
  const owner = document.querySelector("[data-owner]")?.dataset.owner;
  let lastStamp = 0;
  let flash = null;
  // While a server has a queue, taps wait their turn here instead, where later ones can join them.
  let tapPause = 0;
  let tapsDue = 0;

  const queuedForms = () => findAll("form[data-queue]");
  const slotOf = (form) => form.dataset.slot ?? form.action;
  const formOf = (entry) => queuedForms().find((form) => slotOf(form) === entry.slot);

  function keep(entry) {
    entries.set(entry.slot, entry);
    stored.set(entry.slot, entry);
  }

  // A saved text is left for the next page, which may already have been drawn without it.
  function forget(entry, isSavedText = false) {
    entries.delete(entry.slot);
    if (!(stored.get(entry.slot)?.stamp <= entry.stamp)) return; // another tab's is newer
    if (isSavedText) stored.set(entry.slot, { ...entry, savedAt: Date.now() });
    else stored.remove(entry.slot);
  }

  function turnAway() {
    clearTimeout(flash);
    flash = setTimeout(() => ((flash = null), paint()), FLASH_MS);
    status.textContent = "That did not count, because the last one was still on its way.";
  }

  function enter(form, button, delay = 0) {
    const { queue, lastRound } = form.dataset;
    const waiting = entries.get(slotOf(form));
    // Outside a game, the second press of a button was never meant as a second move.
    const isRepeat = waiting?.button === button?.id && !form.closest("#game");
    if (waiting && queue === "first") return isRepeat || turnAway();
    if (waiting && queue === "taps") {
      if (waiting.round + waiting.taps.length <= lastRound) waiting.taps += button.value;
      keep(waiting);
      return paint();
    }
    const fields = new URLSearchParams(new FormData(form));
    if (button?.name) fields.append(button.name, button.value);
    const entry = {
      queue,
      slot: slotOf(form),
      action: form.action,
      fields: String(fields),
      button: button?.id,
      page: location.href,
      title: document.querySelector("h1")?.textContent.trim(),
      owner,
      sender: waiting?.sender ?? thisPage,
      stamp: (lastStamp = Math.max(Date.now(), lastStamp + 1)),
      ...(queue === "taps" && { round: Number(fields.get("round")), taps: button.value }),
    };
    notice.replaceChildren();
    keep(entry);
    if (queue === "taps") delay = Math.max(0, tapsDue - performance.now());
    if (!delay || !timers.has(entry.slot)) sendLater(entry.slot, delay);
    paint();
    setTimeout(paint, SLOW_MS + delay);
  }

  function sendLater(slot, delay) {
    const due = () => (timers.delete(slot), entries.has(slot) && send(entries.get(slot)));
    if (delay) timers.set(slot, setTimeout(due, delay));
    else send(entries.get(slot));
  }

  async function send(entry) {
    clearTimeout(timers.get(entry.slot));
    timers.delete(entry.slot);
    const { stamp, sender, round, trouble } = entry;
    const body = new URLSearchParams(entry.fields);
    const taps = entry.taps?.slice(0, MOST_TAPS);
    const brief = formOf(entry)?.closest("#game, #exercise") && !isSidebarInView() ? 1 : undefined;
    const extras = { stamp, sender, round, taps, brief, age: Math.max(0, Date.now() - stamp) };
    for (const [name, value] of Object.entries(extras)) if (value !== undefined) body.set(name, value);
    const attempt = (entry.attempt = (entry.attempt ?? 0) + 1);
    entry.refusal = null;
    keep(entry);
    const reply = await askServer(entry.action, body);
    if (entries.get(entry.slot) !== entry || entry.attempt !== attempt) return;
    const said = reply?.ok ? null : parsedPage(reply?.html).querySelector("[data-refusal]")?.dataset.refusal;
    const wait = 1000 * reply?.headers.get("Retry-After"); // "not now", as from a paused room
    if (!reply || reply.status > 500 || wait) {
      entry.trouble = said ?? "There is no connection.";
      sendLater(entry.slot, (wait || RETRY_MS) + RETRY_MS * Math.random());
    } else {
      entry.trouble = null;
      if (!reply.ok) entry.refusal = said ?? "The server refused that.";
      const pause = 0.8 * tapPause + (reply.headers.get("Waited") - USUAL_WAIT_MS);
      tapPause = Math.min(Math.max(0, pause), LONGEST_PAUSE_MS);
      tapsDue = performance.now() + tapPause;
      if (reply.ok && entry.taps?.length > taps?.length) {
        keep(Object.assign(entry, { round: round + taps.length, taps: entry.taps.slice(taps.length), answeredAt: Date.now() }));
        sendLater(entry.slot, tapPause);
      } else if (entry.refusal && entry.queue === "text") keep(entry);
      else forget(entry, entry.queue === "text" && !reply.headers.has("HX-Redirect"));
      show(entry, reply, trouble);
    }
    paint();
  }

  function show(entry, { headers, html }, trouble) {
    const { refusal, queue } = entry;
    const form = formOf(entry);
    const receipt = form?.querySelector(".receipt");
    if (form && headers.has("HX-Redirect")) return location.assign(headers.get("HX-Redirect"));
    if (form && !refusal) forgetDraft(form);
    if (form && !headers.has("HX-Retarget")) {
      // After a wait, a room may be about to replace the page that explains the refusal.
      if (refusal && trouble && queue !== "text") announce(refusal);
      const sent = new URLSearchParams(entry.fields);
      const retyped = findAll("input[name][inputmode]", form)
        .filter(({ name, value }) => value !== sent.get(name))
        .map((input) => [input, input.value]);
      swap(form.closest("[hx-target]").getAttribute("hx-target"), html, receipt ? "outerHTML" : "morph");
      for (const [input, typed] of retyped) set(input, typed);
    } else if (refusal && queue === "text") {
      receipt ? say(receipt, `Not saved. ${refusal}`) : pointTo(entry);
    } else if (refusal) {
      if (receipts.has(receipt)) receipt.replaceWith(receipts.get(receipt));
      announce(refusal);
      document.dispatchEvent(new Event("outbox:refused"));
    }
  }

  // An update from the server redraws the forms, so this runs again after each.
  function paint() {
    const waiting = [...entries.values()].filter((entry) => !entry.refusal);
    for (const form of queuedForms()) {
      const entry = waiting.find(({ slot }) => slot === slotOf(form));
      const receipt = form.querySelector(".receipt");
      form.classList.toggle("htmx-request", Boolean(entry));
      if (entry && receipt) {
        if (!receipts.has(receipt)) receipts.set(receipt, receipt.cloneNode(true));
        Object.assign(receipt.dataset, { keep: "always", button: entry.button ?? "" });
        receipt.className = "receipt pending";
        say(receipt, entry.trouble ? "Not saved yet. Trying again…" : "Saving…");
      }
      const chosen = receipt ? receipt.dataset.button : entry?.queue === "first" && entry.button;
      for (const button of form.querySelectorAll(".move")) {
        if (chosen) button.setAttribute("aria-pressed", button.id === chosen);
        else button.removeAttribute("aria-pressed");
      }
    }
    const trouble = waiting.find((entry) => entry.trouble)?.trouble;
    const isSlow = ({ queue, stamp, answeredAt = stamp }) => /first|taps/.test(queue) && Date.now() - answeredAt >= SLOW_MS;
    if (flash) return;
    if (trouble) say(status, `${trouble} What you entered is kept, and will be sent.`);
    else say(status, waiting.some(isSlow) ? "Sending…" : "");
  }

  // A screen reader would repeat words that are set again.
  function say(element, words) {
    if (element.textContent !== words) element.textContent = words;
  }

  function sendAll() {
    for (const entry of entries.values()) if (!entry.refusal) send(entry);
  }

  // Typed text goes back in its box, with the version that it was based on, and is tried again.
  // Its owner's other pages point to it.
  function resume(entry) {
    if (entry.owner && entry.owner !== owner) return;
    const form = entry.queue === "text" && formOf(entry);
    for (const field of form ? form.querySelectorAll("textarea, select, input[name]:not([type=hidden]), [name=basis]") : []) {
      field.value = new URLSearchParams(entry.fields).get(field.name);
    }
    if (form || !entry.refusal) send(entry);
    else pointTo(entry);
  }

  // A list of tasks marks the text that is not saved. Other pages tell of it once.
  function pointTo(entry) {
    const mark = findAll("[data-answer]").find(
      (each) => each.closest("a").href === entry.page.split("#")[0],
    );
    if (mark) Object.assign(mark, { className: "owed", textContent: "Your latest text is not saved" });
    else if (!entry.told) {
      announce(`Your answer in “${entry.title}”: ${entry.refusal}`, entry.page, "Open that answer");
    }
    keep(Object.assign(entry, { told: true }));
  }

  on("submit", "[data-queue]", (form, event) => {
    event.preventDefault();
    enter(form, event.submitter);
  });

  on("input", "[data-queue=text]", (form) => enter(form, null, TYPING_MS));

  // The answer to a move redraws the board, and would wipe what was set on it meanwhile.
  on("click", "[data-queue=first].htmx-request .board :is(input, button)", (_, event) => {
    event.preventDefault();
    event.stopPropagation();
    turnAway();
  }, { capture: true });

  // A tab that comes back into view checks that its text is still the one that is saved.
  document.addEventListener("visibilitychange", () => {
    const box = document.querySelector("[data-queue=text]:has(.tick) textarea:read-write");
    if (box && !document.hidden) enter(box.form, null, TYPING_MS);
  });

  whenDrawn(paint);
  // The first of these is also the last event before a page closes.
  when("visibilitychange online room:resumed", sendAll, true);

  const askedForPage = Date.now() - performance.now();
  for (const entry of stored.all()) (entry.savedAt < askedForPage ? forget : resume)(entry);
}
