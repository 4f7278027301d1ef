// Runs in Kaleido's page. Plotly draws a heatmap as a bitmap, which it would blur when enlarging it.
(() => {
  const serialize = XMLSerializer.prototype.serializeToString;
  XMLSerializer.prototype.serializeToString = function (drawing) {
    for (const image of drawing.querySelectorAll(".hm image")) image.style.imageRendering = "pixelated";
    return serialize.call(this, drawing);
  };
  // Told this, Plotly gives each cell its full size in pixels, not one pixel for a viewer to smear.
  CSS.supports = () => false;
})();
