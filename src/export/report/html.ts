// The report's markup: a template that keeps every value as text, its tables, and its style.

/** Markup that is safe to write as it is. Only `html` makes it. */
class Markup {
  constructor(readonly text: string) {}
}

export type { Markup };

type Insertion = Markup | string | number | undefined | readonly Insertion[];

function render(content: Insertion): string {
  if (content instanceof Markup) return content.text;
  if (Array.isArray(content)) return content.map(render).join("");
  return String(content ?? "").replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

/** A template in which every value stays text, unless it is markup that came from here. */
export function html(parts: TemplateStringsArray, ...values: Insertion[]): Markup {
  return new Markup(parts.reduce((text, part, i) => text + render(values[i - 1]) + part));
}

type Cells = readonly Insertion[];

export function tableRow(row: Cells): Markup {
  const cells = row.map((cell, column) => (column === 0 ? html`<th scope="row">${cell}</th>` : html`<td>${cell}</td>`));
  return html`<tr>${cells}</tr>\n`;
}

export function tableHead(headings: Cells): Markup {
  return html`<thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>`;
}

export function table(headings: Cells, rows: readonly Cells[]): Markup {
  return html`<table>\n${tableHead(headings)}\n<tbody>${rows.map(tableRow)}</tbody></table>`;
}

export function list(items: readonly string[]): Markup | undefined {
  return items.length > 0 ? html`<ul>${items.map((item) => html`<li>${item}</li>`)}</ul>` : undefined;
}

export const STYLE = html`<style>
:root { color-scheme: light dark; --muted: light-dark(#5c5f66, #a4a7ae); --line: light-dark(#dcdde0, #3a3c41); }
body { margin: 0; font: 15px/1.5 system-ui, sans-serif; }
main { max-width: 1240px; margin: 0 auto; padding: 16px 24px 48px; }
h2 { margin: 40px 0 8px; font-size: 19px; }
h3 { margin: 24px 0 6px; font-size: 15px; overflow-wrap: anywhere; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 4px 12px; border-bottom: 1px solid var(--line); text-align: right; }
td { white-space: nowrap; }
th { font-weight: normal; }
thead th { color: var(--muted); }
tr > :first-child { padding-left: 0; text-align: left; }
th[scope="rowgroup"] { padding-top: 12px; color: var(--muted); font-style: italic; }
.key { display: inline-block; width: 10px; height: 10px; margin: 0 4px 0 10px; outline: 1px solid var(--line); }
summary { cursor: pointer; padding: 4px 0; }
.note { color: var(--muted); font-size: 13px; }
.bar { display: inline-block; width: 120px; height: 8px; margin-right: 8px; }
.bar { background: linear-gradient(to right, var(--muted) calc(var(--share) * 100%), transparent 0); }
.pictures { display: grid; grid-template-columns: repeat(auto-fit, minmax(180px, 1fr)); gap: 10px; break-inside: avoid; }
figure { margin: 0; max-width: 400px; display: flex; flex-direction: column; font-size: 13px; }
figcaption { order: -1; overflow-wrap: anywhere; }
img { width: 100%; }
.scale { display: flex; justify-content: space-between; margin-top: 4px; padding-top: 7px; font-size: 11px; }
.scale { color: var(--muted); background: var(--colours) top / 100% 6px no-repeat; }
</style>`;
