// Tells a browser that is too old so. It stands outside the bundle, which such a browser may not even parse.
(() => {
  /** A module with one SIMD type. */
  const SIMD = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123];
  const has = (name, owner) => name in (owner || {});
  const isRecent =
    has("popover", HTMLElement.prototype) &&
    has("any", window.AbortSignal) &&
    has("OffscreenCanvas", window) &&
    CSS.supports("color", "light-dark(red, red)");
  if (isRecent && window.WebAssembly && WebAssembly.validate(new Uint8Array(SIMD))) return;
  const notice = document.createElement("p");
  notice.setAttribute("role", "alert");
  notice.style.cssText = "margin: 20vh auto; max-width: 30em; padding: 1em; font: 1.1rem/1.5 sans-serif";
  notice.textContent = isRecent
    ? "Depth Inspector needs WebAssembly with SIMD, which this browser has turned off. A lockdown mode does that."
    : "This browser is too old for Depth Inspector. It needs Chrome or Edge 123, Firefox 125, Safari 17.5, or later.";
  document.getElementById("root").replaceWith(notice);
})();
