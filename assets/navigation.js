// The URL holds what is on screen. Links, choices, clicks and zooms all end up changing it.
(() => {
  const set = (id, props) => cegn.set(id, props);

  // The URL holds the leaves in view but not the heights, so those are reset here.
  function showAllHeights() {
    for (const plot of document.querySelectorAll(".js-plotly-plot")) {
      const { zooms, heights } = plot.layout?.meta ?? {};
      if (zooms && heights) Plotly.relayout(plot, { "yaxis.range": [...heights] });
    }
  }

  function go(address) {
    const target = new URL(address, location.href);
    if (target.pathname !== location.pathname) window.scrollTo(0, 0);
    else if (new URLSearchParams(location.search).has("zoom") && !target.searchParams.has("zoom")) showAllHeights();
    set("url", { pathname: target.pathname, search: target.search });
  }

  function change(parameters) {
    const query = new URLSearchParams(location.search);
    for (const [name, value] of Object.entries(parameters)) {
      query.delete(name);
      for (const item of [value ?? []].flat()) query.append(name, item);
    }
    go(`${location.pathname}?${query}`);
  }

  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    const plain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.button);
    if (link && plain && link.origin === location.origin && !link.hash && !link.matches("[download], [data-reload]")) {
      event.preventDefault();
      go(link.href);
    }
  });

  document.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches(".ag-cell")) event.target.querySelector("a")?.click();
  });

  const setOption = (name, value) => set({ type: "option", name, key: "" }, { typed: { text: String(value), turn: Math.random() } });

  window.dash_clientside = Object.assign(window.dash_clientside ?? {}, {
    cegn: {
      choose(value, id) {
        change({ [id.name]: value, ...(id.name === "module" && { gene: null, trait: null }) });
      },

      apply({ name, value }) {
        change({ [name]: value });
      },

      type(typed, id) {
        change({ [id.name]: typed.text.trim() || null });
        cegn.redraw();
      },

      close(opened, id) {
        if (!opened) change(Object.fromEntries(id.name.split(",").map((name) => [name, null])));
      },

      // See `Chart` in cegn_dash/figures/chart.py for what a trace's meta says.
      click(clicked, figure, id) {
        const point = clicked?.points[0];
        const meta = point && figure.data[point.curveNumber].meta;
        if (!meta) return;
        set(id, { clickData: null });
        const values = { x: meta.x?.[point.x], y: meta.y?.[point.y], i: meta.i?.[point.pointNumber], text: point.text };
        if (meta.option) return setOption(meta.option, values.i);
        const address = meta.link.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(values[name]));
        if (address.startsWith("?")) change(Object.fromEntries(new URLSearchParams(address)));
        else go(address);
      },

      relayout(moved, figure, id) {
        const meta = figure.layout.meta;
        if (!moved || !meta) return;
        if (meta.drags && "shapes[0].y0" in moved) {
          set(id, { relayoutData: null }); // Or a second drag to the same height would go unnoticed.
          setOption(meta.drags, Number(Math.min(1, Math.max(0.0001, moved["shapes[0].y0"])).toFixed(4)));
        } else if (meta.zooms) {
          const [left, right] = moved["xaxis.range"] ?? [moved["xaxis.range[0]"], moved["xaxis.range[1]"]];
          const first = Math.max(0, Math.round(left));
          const last = Math.min(meta.zooms - 1, Math.max(first + 1, Math.round(right - 0.001)));
          if (moved["xaxis.autorange"] || last - first >= meta.zooms - 1) change({ zoom: null });
          else if (left !== undefined) change({ zoom: `${first}-${last}` });
        }
      },
    },
  });
})();
