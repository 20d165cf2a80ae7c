import { METRIC_INFO, METRIC_KEYS } from "../../../depth/metrics.ts";
import type { MeansRow } from "../../../export/means-table.ts";

/** A row of every metric for each model. */
export function MetricsTable({ rows }: { rows: readonly MeansRow[] }) {
  return (
    <table className="table metrics-table">
      <thead>
        <tr>
          <th scope="col">Model</th>
          {METRIC_KEYS.map((key) => (
            <th key={key} scope="col">
              {METRIC_INFO[key].label}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ model, cells }) => (
          <tr key={model}>
            <th scope="row">{model}</th>
            {cells.map(({ text, best }, i) => (
              <td key={METRIC_KEYS[i]}>{best ? <strong>{text}</strong> : text}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
