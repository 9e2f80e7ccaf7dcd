for (const th of document.querySelectorAll("th")) th.onclick = () => {
  const body = th.closest("table").tBodies[0], sign = th.ariaSort === "descending" ? 1 : -1;
  for (const other of th.parentNode.children) other.removeAttribute("aria-sort");
  th.ariaSort = sign > 0 ? "ascending" : "descending";
  body.append(...[...body.rows].sort((first, second) => {
    const [a, b] = [first, second].map(row => row.cells[th.cellIndex].textContent);
    return (a === "NA") - (b === "NA") || sign * (isNaN(a - b) ? a.localeCompare(b, "en", {numeric: true}) : a - b);
  }));
};
