// Firefox prepares even the rows that it does not lay out. There, the rows of a long page are folded away
// until they come near the screen, or until the reader may want all: to select them, or for the find bar.
if (CSS.supports("-moz-appearance", "none")) {
  document.documentElement.className = "unfolding";
  addEventListener("DOMContentLoaded", () => {
    const bodies = document.querySelectorAll(".long tbody");
    const unfold = (body) => body.classList.add("unfolded");
    const watcher = new IntersectionObserver(
      (seen) => seen.forEach(({ isIntersecting, target }) => isIntersecting && unfold(target)),
      { rootMargin: "100% 0px" },
    );
    bodies.forEach((body) => watcher.observe(body));
    const isSearching = () => document.getElementById("standings").hidden;
    const unfoldAll = () => isSearching() || bodies.forEach(unfold);
    addEventListener("blur", () => setTimeout(() => document.hidden || unfoldAll(), 200));
    addEventListener("keydown", ({ ctrlKey, metaKey, key, target }) => {
      if ((ctrlKey || metaKey) && key === "a" && target.localName !== "input") unfoldAll();
    });
    addEventListener("input", () => isSearching() && bodies.forEach((body) => body.classList.remove("unfolded")));
  });
}
