// Evaluated in the page. Gives each visible text whose contrast is below WCAG's 4.5.
(() => {
  const luminance = (colour) => {
    const [r = 0, g = 0, b = 0] = (colour.match(/[\d.]+/g) ?? [])
      .map((part) => Number(part) / 255)
      .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const backgroundOf = (element) => {
    const { backgroundColor } = getComputedStyle(element);
    const isClear = backgroundColor === "rgba(0, 0, 0, 0)";
    return isClear && element.parentElement ? backgroundOf(element.parentElement) : backgroundColor;
  };
  return [...document.querySelectorAll("body *")]
    .filter((element) => element.checkVisibility() && element.children.length === 0 && element.textContent)
    .filter((element) => {
      const ratio = luminance(getComputedStyle(element).color) / luminance(backgroundOf(element));
      return Math.max(ratio, 1 / ratio) < 4.5;
    })
    .map((element) => element.outerHTML);
})();
