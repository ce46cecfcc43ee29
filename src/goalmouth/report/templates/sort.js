const collator = new Intl.Collator(undefined, { numeric: true });

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const numeric = heading.classList.contains("number");
  const before = heading.getAttribute("aria-sort");
  const descending = before ? before === "ascending" : numeric;
  const compare = numeric
    ? (a, b) => a.dataset.value - b.dataset.value
    : (a, b) => collator.compare(a.textContent, b.textContent);
  const rows = [...body.rows].sort((first, second) => {
    const [a, b] = [first.cells[heading.cellIndex], second.cells[heading.cellIndex]];
    // Unknown values come last in both directions.
    if (!a.textContent || !b.textContent) return !a.textContent - !b.textContent;
    return descending ? compare(b, a) : compare(a, b);
  });
  body.append(...rows);
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
  heading.closest(".scroll").scrollTop = 0;
}

for (const heading of document.querySelectorAll("th")) {
  heading.addEventListener("click", () => sortBy(heading));
}
