// A table of native inputs, which keep every key however busy the browser is.
const PAGE_SIZE = 60;
const ROW_STEPS = { Enter: 1, ArrowDown: 1, ArrowUp: -1 };

export default function renderGrid({ data, parentElement, setStateValue }) {
  const body = parentElement.querySelector("tbody");
  if (body.rows.length) return; // A rerun must not replace the input that has the focus.
  const [filter, scroller] = ["input", "section"].map((tag) => parentElement.querySelector(tag));
  const { columns, rows, labels } = data;
  const edits = {};
  let nextIndex = 0;

  function createInput(index, column) {
    const input = document.createElement("input");
    input.name = columns[column];
    input.value = rows[index][column];
    input.ariaLabel = `${columns[column]}, row ${labels[index]}`;
    input.autocomplete = "off";
    input.oninput = () => {
      rows[index][column] = input.value;
      edits[index] = rows[index];
      if (index === rows.length - 1) appendRows(1);
    };
    return input;
  }

  // Renders up to `count` more rows that pass the filter. The last row is always blank.
  function appendRows(count) {
    if (!rows.length || rows.at(-1).some(Boolean)) {
      rows.push(columns.map(() => ""));
      labels.push((labels.at(-1) ?? 0) + 1);
    }
    const words = filter.value.toLowerCase().split(" ");
    for (; count > 0 && nextIndex < rows.length; nextIndex++) {
      const text = rows[nextIndex].join(" ").toLowerCase();
      if (!words.every((word) => text.includes(word))) continue;
      const row = body.insertRow();
      row.insertCell().textContent = labels[nextIndex];
      columns.forEach((_, column) => row.insertCell().append(createInput(nextIndex, column)));
      const clear = Object.assign(document.createElement("button"), { textContent: "×" });
      Object.assign(clear, { title: `Clear row ${labels[nextIndex]}`, tabIndex: -1 });
      clear.onclick = () => fillCells(row.querySelector("input"), [columns.map(() => "")]);
      row.insertCell().append(clear);
      count--;
    }
  }

  function findInput(origin, rowOffset, columnOffset = 0) {
    const cell = origin.parentElement;
    const rowIndex = cell.parentElement.sectionRowIndex + rowOffset;
    if (rowIndex >= body.rows.length) appendRows(PAGE_SIZE);
    return body.rows[rowIndex]?.cells[cell.cellIndex + columnOffset]?.querySelector("input");
  }

  function fillCells(origin, values) {
    values.forEach((cells, rowOffset) =>
      cells.forEach((value, columnOffset) => {
        const input = findInput(origin, rowOffset, columnOffset);
        if (input) Object.assign(input, { value }).oninput();
      }),
    );
    sendEdits();
  }

  function sendEdits() {
    setStateValue("edits", structuredClone(edits));
  }

  body.onchange = sendEdits;
  body.onkeydown = (event) => {
    if (!(event.key in ROW_STEPS) || event.isComposing) return;
    event.preventDefault();
    const input = findInput(event.target, ROW_STEPS[event.key]);
    input?.focus();
    input?.select();
  };
  body.onpaste = (event) => {
    const lines = event.clipboardData.getData("text").replace(/\r?\n$/, "").split(/\r?\n/);
    if (lines.length === 1 && !lines[0].includes("\t")) return;
    event.preventDefault();
    fillCells(event.target, lines.map((line) => line.split("\t")));
  };
  filter.oninput = () => {
    body.replaceChildren();
    nextIndex = 0;
    appendRows(PAGE_SIZE);
  };
  scroller.onscroll = () => {
    if (scroller.scrollTop + 2 * scroller.clientHeight > scroller.scrollHeight) appendRows(PAGE_SIZE);
  };
  const header = parentElement.querySelector("thead").insertRow();
  for (const textContent of ["row", ...columns, ""]) {
    header.append(Object.assign(document.createElement("th"), { textContent }));
  }
  appendRows(PAGE_SIZE);
}
