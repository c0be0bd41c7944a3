// Keeps #live current: by a stream while that works, and by polling while it does not.

const POLL_MS = 2000;
const SILENCE_MS = 11000; // the server sends a heartbeat every 8 s
const LOOKING_MS = 3000;
const READING_MS = 6000; // a notice outlasts a change of round by this much

const feed = document.querySelector("[data-stream]");
const live = () => byId("live");
const isPaused = () => byId("stage")?.inert;
let source, watcher, connectedAt, isBrief, looking;
let dueAt = Date.now() + POLL_MS; // when the stream should have said something

function connect() {
  disconnect();
  // A browser allows six connections to a server, so a hidden tab gives up its own.
  if (document.hidden) return;
  isBrief = !isSidebarInView();
  source = new EventSource(feed.dataset.stream + (isBrief ? "?brief=1" : ""));
  source.onmessage = ({ data }) => (heard(), show(data));
  source.addEventListener("beat", heard);
  source.onerror = () => (source.close(), (dueAt = Math.min(dueAt, Date.now() + POLL_MS)));
  connectedAt = Date.now();
  watcher = setInterval(watch, POLL_MS);
}

function disconnect() {
  source?.close();
  clearInterval(watcher);
}

function heard() {
  dueAt = Date.now() + SILENCE_MS;
  document.body.classList.remove("adrift");
}

// A stream may be open and yet silent, as behind a proxy that buffers it.
function watch() {
  const isSilent = Date.now() > dueAt;
  if (isSilent) poll();
  if (source.readyState === source.CLOSED || (isSilent && Date.now() > connectedAt + SILENCE_MS)) connect();
}

async function poll() {
  const query = "versioned" in feed.dataset ? `?version=${live().dataset.version}` : "";
  const reply = await askServer(feed.dataset.poll + query, null, 5000);
  if (reply?.status === 200) show(reply.html);
  // The room has gone, or this browser has been signed out: the page itself will say which.
  if ([403, 404].includes(reply?.status)) location.reload();
  document.body.classList.toggle("adrift", !reply?.ok);
}

function show(html) {
  const version = Number(/data-version="(\d+)"/.exec(html)?.[1]);
  if (version < live().dataset.version) return; // overtaken on the way
  const [wasPaused, shown] = [isPaused(), notice.firstElementChild];
  const movedOn = !html.includes(`data-moment="${live().dataset.moment}"`);
  if (movedOn) {
    document.querySelector(".console > .complaint")?.remove();
    setTimeout(() => shown?.remove(), announcedAt + READING_MS - Date.now());
  }
  swap(live(), html);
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
  live().dataset.drawnAt ??= performance.now(); // until it is drawn again
}

// Clocks count from the server's figures, so a wrong clock on the phone does not matter.
function tick() {
  const since = (performance.now() - live().dataset.drawnAt) / 1000;
  const [clock, lesson] = [document.querySelector("[role=timer]"), byId("elapsed")];
  // Out of reach, the server may have stopped the clock.
  const left = document.body.matches(".adrift") ? "?" : Math.max(0, Math.ceil(clock?.dataset.seconds - since));
  clock?.replaceChildren(`${left} s`);
  lesson?.replaceChildren(Math.floor((Number(lesson.dataset.elapsed) + since) / 60));
}

if (feed) {
  whenDrawn(settle);
  document.addEventListener("outbox:refused", poll);
  document.addEventListener("visibilitychange", () => {
    // Another tab may have changed the pick meanwhile.
    document.querySelector(".receipt.stored")?.removeAttribute("data-keep");
    connect();
  });
  when("scroll resize htmx:afterSettle", followSidebar);
  when("online", connect);
  navigator.connection?.addEventListener("change", poll);
  setInterval(tick, 250);
  connect();
}
