/** Saving tables and charts as files. */

export function downloadFile(fileName: string, content: Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = fileName;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export type CsvCell = string | number;

function formatCsvCell(cell: CsvCell): string {
  if (typeof cell === "number") return Number.isNaN(cell) ? "" : `${cell}`;
  // A spreadsheet would run text that starts like a formula; the apostrophe keeps it text.
  const text = /^[=+\-@\t\r]/.test(cell) ? `'${cell}` : cell;
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** NaN becomes an empty cell. */
export function createCsvFile(rows: Iterable<CsvCell[]>): Blob {
  const lines = Array.from(rows, (row) => `${row.map(formatCsvCell).join(",")}\n`);
  return new Blob(lines, { type: "text/csv" });
}

export function downloadCsv(fileName: string, rows: Iterable<CsvCell[]>): void {
  downloadFile(fileName, createCsvFile(rows));
}
