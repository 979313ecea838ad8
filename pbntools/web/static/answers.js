// Fetching answers, which come as lines of JSON: progress, interim results, and then the end.

const running = new Set();

export function stopAll() {
  for (const controller of running) controller.abort("left");
}

export function complain(section, message) {
  const paragraph = Object.assign(document.createElement("p"), { className: "mistake", textContent: message });
  paragraph.setAttribute("role", "alert");
  section.querySelector(".answer").append(paragraph);
}

async function* events(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let held = "";
  for (let part; !(part = await reader.read()).done; ) {
    const lines = (held + part.value).split("\n");
    held = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

// Show the work at an address in a section, and give its last event. Stopping it stops the server's work.
export async function follow(section, address, request = {}) {
  const [answer, status] = [".answer", ".status"].map((part) => section.querySelector(part));
  const controller = new AbortController();
  const slow = setTimeout(() => (status.hidden = false), 250);
  status.querySelector("[data-stop]").onclick = () => controller.abort("stopped");
  running.add(controller);
  let last = {};
  try {
    for await (last of events(await fetch(address, { ...request, signal: controller.signal }))) {
      if (last.doing) {
        const bar = status.querySelector("progress");
        if (last.total) Object.assign(bar, { max: last.total, value: last.done });
        else bar.removeAttribute("value");
        const counts = [last.done, last.total].filter((count) => count).map((count) => count.toLocaleString("en"));
        status.querySelector("span").textContent = [last.doing, counts.join(" of ")].filter(Boolean).join(": ");
      }
      if (last.answer || last.interim) answer.innerHTML = last.answer || last.interim;
      if (last.error) complain(section, last.error);
    }
  } catch {
    if (controller.signal.reason === "stopped") {
      const stopped = answer.firstChild ? "Stopped. These are the figures so far." : "Stopped.";
      answer.prepend(Object.assign(document.createElement("p"), { className: "warning", textContent: stopped }));
    } else if (!controller.signal.aborted) {
      complain(section, "The explorer is not running. Start it again with: pbntools serve");
    }
  }
  running.delete(controller);
  clearTimeout(slow);
  status.hidden = true;
  section.removeAttribute("aria-busy");
  return last;
}
