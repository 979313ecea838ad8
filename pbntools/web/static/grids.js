// The bidding box and the pack. Each is one stop for the Tab key, and the arrows move within it.

const STRIDES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function makeTheStop(key) {
  for (const other of key.parentElement.children) other.tabIndex = other === key ? 0 : -1;
}

for (const grid of document.querySelectorAll("[data-grid]")) {
  makeTheStop(grid.querySelector(":scope > :not([aria-disabled])") ?? grid.firstElementChild);
  grid.addEventListener("focusin", ({ target }) => makeTheStop(target));
  grid.addEventListener("keydown", (event) => {
    if (!(event.key in STRIDES) || event.altKey || event.metaKey) return;
    event.preventDefault();
    const keys = [...grid.children], [across, down] = STRIDES[event.key];
    const stride = across + down * grid.dataset.grid;
    let place = Math.min(keys.indexOf(event.target) + stride, keys.length - 1);
    while (keys[place]?.ariaDisabled) place += Math.sign(stride);
    keys[place]?.focus();
  });
}
