// Fetching a page's answers, which come as lines of JSON: progress, interim results, and the end.

export const NOT_RUNNING = "The explorer is not running. Start it again with: pbntools serve";

let work = new AbortController();

// The server gives up an answer as soon as nobody is listening for it.
export const stopAnswers = (reason) => work.abort(reason);

export function showProgress(status, { doing, done, total }) {
  if (!doing) return;
  const bar = status.querySelector("progress");
  if (total) Object.assign(bar, { max: total, value: done });
  else bar.removeAttribute("value");
  const counts = [done, total].filter((count) => count).map((count) => count.toLocaleString("en"));
  status.querySelector("span").textContent = [doing, counts.join(" of ")].filter(Boolean).join(": ");
}

function paragraph(className, textContent) {
  return Object.assign(document.createElement("p"), { className, textContent, role: "alert" });
}

export async function* events(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let held = "";
  for (let part; !(part = await reader.read()).done; ) {
    const lines = (held + part.value).split("\n");
    held = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

async function fetchAnswer(panel, signal) {
  const [answer, status] = [".answer", ".status"].map((part) => panel.querySelector(part));
  const slow = setTimeout(() => (status.hidden = false), 250);
  try {
    for await (const event of events(await fetch(panel.dataset.answer, { signal }))) {
      showProgress(status, event);
      if (event.answer || event.interim) answer.innerHTML = event.answer || event.interim;
      if (event.error) answer.replaceChildren(paragraph("mistake", event.error));
    }
  } catch {
    const soFar = answer.firstChild ? " These are the figures so far." : "";
    if (signal.aborted) answer.prepend(paragraph("warning", `Stopped.${soFar} Ask again to start afresh.`));
    else answer.prepend(paragraph("mistake", NOT_RUNNING + soFar));
  }
  clearTimeout(slow);
  status.hidden = true;
  panel.ariaBusy = null;
  panel.style.minHeight = "";
}

// One at a time, with a pause, so that the first is quick and a quick next click wastes no work.
export async function fetchAnswers() {
  const { signal } = (work = new AbortController());
  for (const panel of document.querySelectorAll("[data-answer][aria-busy]")) {
    await fetchAnswer(panel, signal);
    if (!signal.aborted) await new Promise((resolve) => setTimeout(resolve, 200));
  }
}
