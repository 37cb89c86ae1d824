[...document.querySelectorAll("#source .row")]
    .findLast(row => row.textContent.includes("colour +="))
    .dispatchEvent(new MouseEvent("mouseover", {bubbles: true}));
