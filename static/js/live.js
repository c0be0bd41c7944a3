// Keeps #live current: by a stream while that works, and by polling while it does not.

const FIRST_WORD_MS = 2500; // a proxy that buffers never lets the first frame through
const SILENCE_MS = 12000; // the server sends a heartbeat every 8 s
const POLL_MS = 2000;
const LOOKING_MS = 3000;
const READING_MS = 6000; // a notice outlasts a change of round by this much

const feed = document.querySelector("[data-stream]");
const live = () => document.getElementById("live");
const isPaused = () => document.getElementById("stage")?.inert;
let source, watchdog, poller, deadline, lessonBegan, isBrief, looking;

function connect() {
  disconnect();
  // A browser allows six connections to a server, so a hidden tab gives up its own.
  if (document.hidden) return;
  isBrief = !isSidebarInView();
  source = new EventSource(feed.dataset.stream + (isBrief ? "?brief=1" : ""));
  source.addEventListener("message", ({ data }) => (heard(), show(data)));
  source.addEventListener("beat", heard);
  source.addEventListener("error", () => {
    disconnect();
    watchdog = setTimeout(connect, 700 + 900 * Math.random());
    startPolling();
  });
  watchdog = setTimeout(() => {
    startPolling();
    watchdog = setTimeout(connect, SILENCE_MS);
  }, FIRST_WORD_MS);
}

function disconnect() {
  source?.close();
  clearTimeout(watchdog);
}

function heard() {
  clearTimeout(watchdog);
  clearInterval(poller);
  poller = null;
  document.body.classList.remove("adrift");
  watchdog = setTimeout(() => (poll(), connect()), SILENCE_MS);
}

function startPolling() {
  poller ??= setInterval(poll, POLL_MS);
}

async function poll() {
  if (document.hidden) return;
  const query = "versioned" in feed.dataset ? `?version=${live().dataset.version}` : "";
  try {
    const options = { headers: { "HX-Request": "true" }, signal: AbortSignal.timeout(5000) };
    const response = await fetch(feed.dataset.poll + query, options);
    if (response.status === 200) show(await response.text());
    // The room has gone, or this browser has been signed out: the page itself will say which.
    if ([403, 404].includes(response.status)) location.reload();
    document.body.classList.toggle("adrift", !response.ok);
  } catch {
    document.body.classList.add("adrift");
  }
}

function show(html) {
  const version = Number(/data-version="(\d+)"/.exec(html)?.[1]);
  if (version < Number(live().dataset.version)) return; // overtaken on the way
  const movedOn = !html.includes(`data-moment="${live().dataset.moment}"`);
  if (movedOn) document.querySelector(".console > .complaint")?.remove();
  if (movedOn) {
    const shown = notice.firstElementChild;
    setTimeout(() => shown?.remove(), announcedAt + READING_MS - Date.now());
  }
  const wasPaused = isPaused();
  htmx.swap(live(), html, { swapStyle: "morph", settleDelay: 0 }, { contextElement: feed });
  if (!wasPaused || isPaused()) return;
  if (!movedOn) notice.replaceChildren();
  document.dispatchEvent(new Event("room:resumed"));
}

// The stream leaves the sidebar out until that is scrolled into view, and again soon after it goes.
function followSidebar() {
  clearTimeout(looking);
  if (!isSidebarInView()) looking = isBrief ? null : setTimeout(connect, LOOKING_MS);
  else if (isBrief && document.querySelector("#sidebar.absent:not([data-source])")) connect();
}

// A fold that the person has opened stays open.
Idiomorph.defaults.callbacks.beforeAttributeUpdated = (name) => name !== "open";

function settle() {
  // A server with no public address does not know what this browser calls it.
  document.querySelector("[data-origin]")?.replaceChildren(location.origin);
  if (feed.dataset.called) noteRoom({ ...feed.dataset, ...live().dataset });
  const clock = document.querySelector("[data-seconds]");
  if (clock) {
    // Counted from the server's figure, so a wrong clock on the phone does not matter.
    deadline = performance.now() + 1000 * clock.dataset.seconds;
    delete clock.dataset.seconds;
  }
  const elapsed = document.querySelector("[data-elapsed]");
  if (elapsed) {
    lessonBegan = Date.now() - 1000 * elapsed.dataset.elapsed;
    delete elapsed.dataset.elapsed;
  }
}

function tick() {
  const clock = document.querySelector("[role=timer]");
  const left = Math.max(0, Math.ceil((deadline - performance.now()) / 1000));
  // Out of reach, the server may have stopped the clock.
  if (clock) clock.textContent = `${document.body.matches(".adrift") ? "?" : left} s`;
  const elapsed = document.getElementById("elapsed");
  if (elapsed) elapsed.textContent = Math.floor((Date.now() - lessonBegan) / 60000);
}

if (feed) {
  document.addEventListener("htmx:afterSettle", settle);
  document.addEventListener("outbox:refused", poll);
  document.addEventListener("visibilitychange", () => {
    // Another tab may have changed the pick meanwhile.
    document.querySelector(".receipt.stored")?.removeAttribute("data-keep");
    connect();
  });
  for (const type of ["scroll", "resize", "htmx:afterSettle"]) {
    window.addEventListener(type, followSidebar);
  }
  window.addEventListener("online", connect);
  navigator.connection?.addEventListener("change", poll);
  setInterval(tick, 250);
  settle();
  connect();
}
