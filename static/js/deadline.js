// At the deadline a task's page stops taking input. What was entered before it is still sent.
{
  const page = document.querySelector("[data-seconds-left]");
  // Counted from the request, so that neither a wrong clock nor a slow link makes it late.
  const { requestStart } = performance.getEntriesByType("navigation")[0];
  const closes = Date.now() - performance.now() + requestStart + 1000 * page.dataset.secondsLeft;

  // A timeout would not count the time for which a phone sleeps.
  const watch = setInterval(() => {
    if (Date.now() < closes) return;
    clearInterval(watch);
    page.querySelector("textarea").readOnly = true;
    for (const button of page.querySelectorAll("button.button")) button.disabled = true;
    document.getElementById("closing").hidden = false;
  }, 200);
}
