// What every page needs: notices, steppers, confirmation, and never showing a stale page.

const notice = document.getElementById("notice");
let announcedAt = 0;

function drawNotice(words, address, label) {
  const drawn = document.getElementById("blank-notice").content.cloneNode(true);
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

document.addEventListener("click", (event) => {
  const { target } = event;
  if (target.dataset.scrub) {
    event.preventDefault();
    return set(document.getElementById("scrub"), target.dataset.scrub);
  }
  target.closest("[data-dismiss]")?.parentElement.remove();
  if (target.closest("[data-print]")) print();
  const stepper = target.closest("[data-step]");
  if (!stepper) return;
  const input = stepper.parentElement.querySelector("input");
  const stepped = (parseInt(input.value) || 0) + Number(stepper.dataset.step);
  set(input, Math.max(input.min, Math.min(stepped, input.dataset.most ?? input.max)));
});

function set(input, value) {
  input.value = value;
  for (const type of ["input", "change"]) input.dispatchEvent(new Event(type, { bubbles: true }));
}

document.addEventListener(
  "submit",
  (event) => {
    const { confirm: question, confirmWhile = "body" } = { ...event.target.dataset, ...event.submitter?.dataset };
    if (!question || !document.querySelector(confirmWhile) || confirm(question)) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

// A request that the page will make again by itself is no news.
const isPoll = ({ detail }) => detail.elt.matches("[hx-trigger^=every], .previewed");

for (const failure of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) {
  document.addEventListener(failure, (event) => {
    if (!isPoll(event)) announce("No answer from the server. Check your connection, then try again.");
  });
}

document.addEventListener("htmx:beforeRequest", (event) => isPoll(event) || notice.replaceChildren());

// When the control in use has gone, as at a game's end, a keyboard needs somewhere to be.
document.addEventListener("htmx:afterSettle", () => {
  if (document.activeElement !== document.body) return;
  document.querySelector("[data-focus]")?.focus({ preventScroll: true });
});

window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

// A phone offers its own ways to send a link. On plain HTTP only the old way to copy exists.
document.addEventListener("click", ({ target }) => {
  const box = document.getElementById(target.dataset.shares);
  if (!box) return;
  if (navigator.share) return navigator.share({ url: box.value }).catch(() => {});
  box.select();
  if (document.execCommand("copy")) target.textContent = "✓ Copied";
});
