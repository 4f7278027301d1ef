// The search for a gene or a module. Enter opens what was typed, or the line chosen with the arrows.
(() => {
  function Search({ data, setProps }) {
    const make = React.createElement;
    const [text, setText] = React.useState("");
    const [open, setOpen] = React.useState(false);
    const [chosen, setChosen] = React.useState(-1);
    const answer = React.useRef(null); // A late answer to fewer letters must not replace it.
    if (data?.text === text) answer.current = data;
    const answered = answer.current?.text === text;
    const lines = answered ? answer.current.lines : [];
    const shown = open && answered && text.trim() !== "";

    function type(next) {
      setText(next);
      setChosen(-1);
      setOpen(true);
      setProps({ searchValue: next });
    }

    React.useEffect(() => void (data?.opened === text && type("")), [data]);
    const ask = (line) => setProps({ value: { text, gene: line?.gene, module: line?.module, turn: Math.random() } });

    function onKeyDown(event) {
      const way = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (way) setChosen(Math.min(lines.length - 1, Math.max(-1, chosen + way)));
      if (way) event.preventDefault();
      if (event.key === "Enter" && text.trim()) ask(lines[chosen]);
      setOpen(event.key !== "Escape");
    }

    const options = lines.map((line, at) =>
      make("li", { key: at, id: `found-${at}`, role: "option", "aria-selected": at === chosen, onClick: () => ask(line) }, line.label),
    );
    const input = make("input", {
      value: text,
      placeholder: "Find a gene",
      autoComplete: "off",
      role: "combobox",
      "aria-label": "Find a gene",
      "aria-expanded": shown && lines.length > 0,
      "aria-controls": "found",
      "aria-activedescendant": shown && chosen >= 0 ? `found-${chosen}` : undefined,
      onChange: (event) => type(event.target.value),
      onFocus: () => setOpen(true),
      onBlur: () => setOpen(false),
      onKeyDown,
    });
    const list = make(
      "div",
      { className: "found", hidden: !shown, onMouseDown: (event) => event.preventDefault() },
      make("p", { role: "status" }, answered && answer.current.message),
      make("ul", { id: "found", role: "listbox", "aria-label": "Matches" }, options),
    );
    return make("div", { className: "field" }, make("span", { className: "icon icon-search" }), input, list);
  }

  window.cegn = Object.assign(window.cegn ?? {}, { Search });
})();
