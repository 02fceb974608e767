const nav = document.querySelector("#items nav");

function filter() {
  const wanted = nav.querySelector("input").value.trim().toLowerCase();
  const shown = new Set([...nav.querySelectorAll("[aria-pressed=true]")].map((button) => button.value));
  for (const item of document.querySelectorAll(".item")) {
    const name = item.querySelector(".title").textContent.toLowerCase();
    item.hidden = !shown.has(item.dataset.status) || !name.includes(wanted);
  }
}

nav?.addEventListener("input", filter);
nav?.addEventListener("click", ({ target }) => {
  if (target.matches("button")) {
    target.setAttribute("aria-pressed", target.getAttribute("aria-pressed") !== "true");
    filter();
  }
});
