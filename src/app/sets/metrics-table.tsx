// A row of metrics for each model, in groups of rows and of columns where there are several.
import type { MeansTable } from "../../export/means-table.ts";
import { METRIC_INFO } from "../../scoring/metrics.ts";
import "./metrics-table.css";

export function MetricsTable({ sets, groups }: Omit<MeansTable, "caption">) {
  const columns = sets.flatMap(({ name, keys }) => keys.map((key) => ({ id: `${key} ${name}`, key })));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table scrolls, and the keyboard must reach that
    <div className="metrics-table" tabIndex={0}>
      <table className="table">
        <thead>
          {sets.length > 1 && (
            <tr>
              <td />
              {sets.map(({ name, keys }) => (
                <th key={name} scope="colgroup" colSpan={keys.length}>
                  {name}
                </th>
              ))}
            </tr>
          )}
          <tr>
            <th scope="col">Model</th>
            {columns.map(({ id, key }) => (
              <th key={id} scope="col">
                {METRIC_INFO[key].label}
              </th>
            ))}
          </tr>
        </thead>
        {groups.map(({ label, rows }) => (
          <tbody key={label}>
            {label && (
              <tr>
                <th scope="rowgroup" colSpan={columns.length + 1}>
                  {label}
                </th>
              </tr>
            )}
            {rows.map(({ model, cells }) => (
              <tr key={model}>
                <th scope="row" className="truncate at-start" title={model}>
                  <bdi>{model}</bdi>
                </th>
                {cells.map(({ text, best }, i) => (
                  <td key={columns[i].id}>{best ? <strong>{text}</strong> : text}</td>
                ))}
              </tr>
            ))}
          </tbody>
        ))}
      </table>
    </div>
  );
}
