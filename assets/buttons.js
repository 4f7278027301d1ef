// Buttons. They have no ids, so no two can share one: a press goes to the store "press", once, and
// only after what was typed before it has been saved.
(() => {
  const REPEATS = "header button"; // Undo, Redo and the theme count every click.
  const pressed = new Set();
  const refused = () => document.querySelector(".field [aria-invalid=true]:not(.note *)");
  let turn = Promise.resolve();

  async function press(button) {
    const { action: name, key } = button.dataset;
    const inputs = [...document.querySelectorAll("input[data-field]")];
    const fields = Object.fromEntries(inputs.map((input) => [input.dataset.field, input.value]));
    const data = { name, key, fields, pathname: location.pathname, turn: Math.random() };
    const which = `${name} ${key}`;
    if (pressed.has(which) && !button.matches(REPEATS)) return;
    const began = Date.now();
    pressed.add(which);
    await (turn = turn.then(async () => {
      await cegn.calm("changing");
      if (name === "start" && refused()) {
        refused().closest("details")?.toggleAttribute("open", true);
        refused().focus();
        return cegn.tell("Nothing was started. Correct the marked field first, or press Escape in it.", "yellow");
      }
      if (name === "start" && cegn.lostSince(began - 2000)) {
        return cegn.tell("Nothing was started, as your last change may be missing. Check it, and try again.", "yellow");
      }
      cegn.set("press", { data });
    }));
    await cegn.calm("waiting");
    pressed.delete(which);
  }

  // A link is followed once the screen has caught up with what was typed, as it names the result.
  async function download(link) {
    await cegn.calm("waiting");
    if (link.isConnected) link.click();
  }

  document.addEventListener(
    "click",
    (event) => {
      const target = event.target.closest("button, a[href]");
      if (!target) return;
      const again = event.detail > 1 && !target.matches(REPEATS);
      const early = event.isTrusted && target.matches("a[download]") && document.querySelector("[data-busy], [data-sent]");
      if (again || early) {
        event.preventDefault();
        event.stopPropagation();
        if (!again) download(target);
      } else if (target.dataset.action) {
        if (document.activeElement.closest(".field") && event.isTrusted) document.activeElement.blur();
        press(target);
      }
    },
    true,
  );

  document.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches(".field [data-field]")) {
      event.target.closest(".row, .stack").querySelector("[data-action]")?.click();
    } else if ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z" && !event.target.matches("input, textarea")) {
      document.querySelector(`header [data-action=${event.shiftKey ? "redo" : "undo"}]`)?.click();
    }
  });
})();
