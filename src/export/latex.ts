// A table of means as LaTeX.
import { METRIC_INFO, type MetricKey } from "../scoring/metrics.ts";
import type { MeansTable } from "./means-table.ts";

const HEADINGS: Partial<Record<MetricKey, string>> = {
  rmseLog: "RMSE$_{\\log}$",
  log10: "$\\log_{10}$",
  delta1: "$\\delta_1$",
  delta2: "$\\delta_2$",
  delta3: "$\\delta_3$",
  pointRel: "Rel$^p$",
  normalDegrees: "Normals ($^\\circ$)",
};

const ESCAPES: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  "−": "$-$",
  "·": "$\\cdot$",
  // At the start of a row, the previous row's \\ would take these as its own options.
  "[": "{[}",
  "*": "{*}",
};

/** The letters beyond ASCII that pdfLaTeX sets with no package. */
const ALWAYS_SET = /[À-ÏÑ-Ýß-ïñ-ýÿĆćČčĚěŁłŃńŇňŐőŒœŘřŚśŠšŰűŹ-ž–—]/;

function escapeLatex(text: string): string {
  const escaped = (sign: string) => {
    if (ESCAPES[sign] || sign < "\x80") return ESCAPES[sign] ?? `\\${sign}`;
    const code = sign.codePointAt(0)?.toString(16).toUpperCase();
    // Any other would stop pdfLaTeX, so only the engines that know Unicode are shown it.
    return ALWAYS_SET.test(sign) ? sign : `{\\ifdefined\\Umathchar{}${sign}\\else(U+${code})\\fi}`;
  };
  return text
    .normalize()
    .replace(/[\s\p{Cc}]+/gu, " ")
    .replace(/[\\~^<>|[*{}$&#_%\P{ASCII}]/gu, escaped);
}

/** For the booktabs package, with the best of each group in bold and the protocol in its caption. */
export function meansLatex({ sets, groups, caption }: MeansTable): string {
  const line = (cells: readonly string[]) => `    ${cells.join(" & ")} \\\\`;
  const headings = sets.flatMap(({ keys }) =>
    keys.map((key) => {
      const { label, better } = METRIC_INFO[key];
      return `${HEADINGS[key] ?? label} $\\${better === "lower" ? "downarrow" : "uparrow"}$`;
    }),
  );
  let last = 1;
  const rules = sets.map(({ keys }) => {
    last += keys.length;
    return `\\cmidrule(lr){${last - keys.length + 1}-${last}}`;
  });
  const names = sets.map(({ name, keys }) => `\\multicolumn{${keys.length}}{c}{${escapeLatex(name)}}`);
  const body = groups.flatMap(({ label, rows }) => [
    "    \\midrule",
    ...(label ? [line([`\\multicolumn{${last}}{l}{\\emph{${escapeLatex(label)}}}`])] : []),
    ...rows.map(({ model, cells }) =>
      line([escapeLatex(model), ...cells.map(({ text, best }) => (best ? `\\textbf{${text}}` : text))]),
    ),
  ]);
  return [
    "% Needs \\usepackage{booktabs} and \\usepackage{graphicx}.",
    "\\begin{table*}",
    "  \\centering",
    `  \\caption{${escapeLatex(caption)}}`,
    `  \\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{\\begin{tabular}{l${"r".repeat(headings.length)}}`,
    "    \\toprule",
    ...(sets.length > 1 ? [line(["", ...names]), `    ${rules.join(" ")}`] : []),
    line(["Model", ...headings]),
    ...body,
    "    \\bottomrule",
    "  \\end{tabular}}",
    "\\end{table*}\n",
  ].join("\n");
}
