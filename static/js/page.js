// What every page needs: notices, steppers, confirmation, and never showing a stale page.

const byId = (id) => document.getElementById(id);
const findAll = (selector, within = document) => [...within.querySelectorAll(selector)];

// Hears these types of event inside any element that matches, now or later, and hands over that element.
function on(types, selector, handle, options) {
  for (const type of types.split(" ")) {
    document.addEventListener(type, (event) => {
      const element = event.target.closest?.(selector);
      if (element) handle(element, event);
    }, options);
  }
}

// Hears these types of event wherever they happen, on the window too.
function when(types, handle, options) {
  for (const type of types.split(" ")) addEventListener(type, handle, options);
}

// Runs once the page's scripts have loaded, and again after each update of the page.
const whenDrawn = (handle) => when("DOMContentLoaded htmx:afterSettle", handle, true);

// What a tab keeps from one page to the next.
const recall = (name) => JSON.parse(sessionStorage.getItem(`arena-${name}`));
const remember = (name, value) => sessionStorage.setItem(`arena-${name}`, JSON.stringify(value));

const FAILURES = "htmx:sendError htmx:timeout htmx:responseError";
const notice = byId("notice");
let announcedAt = 0;

function drawNotice(words, address, label) {
  const drawn = byId("blank-notice").content.cloneNode(true);
  drawn.firstElementChild.prepend(words);
  if (address) {
    const link = Object.assign(document.createElement("a"), { href: address });
    link.append(label);
    drawn.querySelector("button").before(document.createElement("br"), link, " · ");
  }
  return drawn;
}

function announce(...parts) {
  notice.replaceChildren(drawNotice(...parts));
  announcedAt = Date.now();
}

// Nobody reads a notice while the phone is in their pocket.
document.addEventListener("visibilitychange", () => (announcedAt = Date.now()));

on("click", "[data-scrub]", (link, event) => {
  event.preventDefault();
  set(byId("scrub"), link.dataset.scrub);
});
on("click", "[data-dismiss]", (button) => button.parentElement.remove());
on("click", "[data-print]", () => print());
on("click", "[data-step]", (stepper) => {
  const input = stepper.parentElement.querySelector("input");
  const stepped = (parseInt(input.value) || 0) + Number(stepper.dataset.step);
  set(input, Math.max(input.min, Math.min(stepped, input.dataset.most ?? input.max)));
});

function set(input, value) {
  input.value = value;
  for (const type of ["input", "change"]) input.dispatchEvent(new Event(type, { bubbles: true }));
}

on("submit", "form", (form, event) => {
  const { confirm: question, confirmWhile = "body" } = { ...form.dataset, ...event.submitter?.dataset };
  if (!question || !document.querySelector(confirmWhile) || confirm(question)) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });

// A request that the page will make again by itself is no news.
const isPoll = (element) => element.matches("[hx-trigger^=every], .previewed");

on(FAILURES, "*", (asker) => isPoll(asker) || announce("No answer from the server. Check your connection, then try again."));
on("htmx:beforeRequest", "*", (asker) => isPoll(asker) || notice.replaceChildren());
on("htmx:beforeRequest", "form", () => byId("saved")?.remove()); // it told of the form before

// When the control in use has gone, as at a game's end, a keyboard needs somewhere to be.
when("htmx:afterSettle", () => {
  if (document.activeElement !== document.body) return;
  document.querySelector("[data-focus]")?.focus({ preventScroll: true });
});

when("pageshow", ({ persisted }) => persisted && location.reload());

// A phone offers its own ways to send a link. On plain HTTP only the old way to copy exists.
on("click", "[data-shares]", (button) => {
  const box = byId(button.dataset.shares);
  if (navigator.share) return navigator.share({ url: box.value }).catch(() => {});
  box.select();
  if (document.execCommand("copy")) button.textContent = "✓ Copied";
});
