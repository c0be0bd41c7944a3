// A tab that has left its room for any other page says so when the room moves on.

function noteRoom({ poll, called, version, moment, at = Date.now() }) {
  remember("last-room", { poll, called, version, moment, at });
}

{
  const ASKING_MS = 4000;
  const LESSON_MS = 2 * 3600 * 1000; // for which it goes on asking
  const room = recall("last-room");
  const news = byId("moved-on");
  const forget = () => remember("last-room", null);

  async function ask() {
    if (Date.now() - room.at > LESSON_MS) return forget();
    const reply = !document.hidden && (await askServer(`${room.poll}?version=${room.version}`));
    if (reply?.status === 404) return forget();
    if (reply?.status === 200) {
      const { version, moment } = parsedPage(reply.html).getElementById("live").dataset;
      if (!moment) return forget(); // the seat has gone
      if (moment !== room.moment) {
        return news.append(drawNotice(`The ${room.called} has moved on.`, room.poll, `Back to the ${room.called}`));
      }
      noteRoom(Object.assign(room, { version }));
    }
    setTimeout(ask, ASKING_MS);
  }

  news.addEventListener("click", ({ target }) => target.matches("[data-dismiss]") && forget());
  if (room && !document.querySelector("[data-stream]")) ask();
}
