// Runs inside templates/starting.html: follows the server's progress, then loads the real page.

const bar = /** @type {HTMLProgressElement} */ (document.querySelector("progress"));
const reading = /** @type {HTMLElement} */ (document.querySelector("#reading"));
const { words = "", trouble = "" } = reading.dataset;
const digits = new Intl.NumberFormat(document.documentElement.lang).format;
const FROM_A_PROXY = [502, 504];

async function look() {
  const answer = await fetch(location.href, { method: "HEAD" }).catch(() => null);
  const progress = answer?.headers.get("Lifecast-Starting");
  if (progress) {
    const [ready, total] = progress.split("/").map(Number);
    Object.assign(bar, { max: total, value: ready });
    reading.textContent = words.replace("{ready}", digits(ready)).replace("{total}", digits(total));
  } else if (!answer || FROM_A_PROXY.includes(answer.status)) {
    bar.removeAttribute("value");
    reading.textContent = trouble;
  } else {
    location.reload();
    return;
  }
  setTimeout(look, 500);
}

look();
