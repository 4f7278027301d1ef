// A field to type in. What is typed is its own until the server has it, so no redraw disturbs it.
// See `Field` in cegn_dash/web/components/inputs.py for the props.
(() => {
  const PATIENCE = 2000; // A number applies itself after so many milliseconds without a key.

  function Frame({ label, hint, error, children, style, className = "" }) {
    const make = React.createElement;
    const name = React.useId();
    const control = React.cloneElement(children, { id: name, "aria-invalid": Boolean(error), "aria-describedby": `${name}hint` });
    return make(
      "div",
      { className: `field ${className}`, style },
      label && make("label", { htmlFor: name }, label),
      control,
      make("div", { id: `${name}hint` }, hint, error && make("p", { className: "refusal", role: "alert" }, error)),
    );
  }

  function Field({ saved, typed, error, setProps, label, step, name, description, ...props }) {
    const make = React.createElement;
    const [draft, setDraft] = React.useState(null); // Its state is typed, sent, refused or applied.
    const become = (state, from, more) => setDraft((now) => (now?.state === from ? { ...now, state, ...more } : now));
    const same = (text) => text.trim() === saved || (step && text.trim() && saved && Number(text) === Number(saved));

    function send() {
      if (draft?.state !== "typed" || name) return;
      if (same(draft.text) && !typed) return become("applied", "typed");
      setProps({ typed: { text: draft.text, turn: Math.random() }, error: null });
      become("sent", "typed");
    }

    React.useEffect(() => void (error && become("refused", "sent", { error })), [error]);
    React.useEffect(() => void (typed || become("applied", "sent")), [typed]); // A redraw clears it.
    React.useEffect(() => setDraft((now) => (now?.state === "refused" ? null : now)), [saved]);
    React.useEffect(() => {
      const timer = step && draft?.text.trim() && setTimeout(send, PATIENCE);
      return () => clearTimeout(timer);
    }, [draft, saved]);

    // "0.90" stays as it is once applied, since a digit may follow.
    const text = draft && (draft.state !== "applied" || same(draft.text)) ? draft.text : saved;
    const type = (next) => setDraft({ text: next, state: "typed" });

    function onKeyDown(event) {
      const way = { ArrowUp: 1, ArrowDown: -1 }[event.key];
      if (event.key === "Enter") send();
      else if (event.key === "Escape") setDraft(null);
      else if (way && step && Number.isFinite(Number(text))) {
        event.preventDefault();
        type(String(Math.max(0, Number((Number(text) + way * step).toFixed(6)))));
      }
    }

    const input = make("input", {
      value: text,
      placeholder: props.placeholder,
      disabled: props.disabled,
      inputMode: step ? "decimal" : undefined,
      autoComplete: "off",
      "aria-label": props.unseen_label,
      "data-field": name,
      "data-autofocus": props.first || undefined,
      "data-sent": draft?.state === "sent" || undefined,
      onChange: (event) => type(event.target.value),
      onBlur: send,
      onKeyDown,
    });
    const waiting = draft?.state === "typed" && !name && !same(draft.text);
    const hint = [
      waiting && make("span", { className: "cue", key: "cue" }, "Enter applies"),
      description && make("p", { key: "about" }, description),
    ];
    return make(Frame, { label, hint, error: draft?.state === "refused" && draft.error, style: props.style }, input);
  }

  window.cegn = Object.assign(window.cegn ?? {}, { Field, Frame });
})();
