// Holds the layers of src/. dependency-cruiser parses with TypeScript 6, since 7 has no API: hence both in package.json.

/** Each may import only from those before it. */
const SHARED = [
  "core",
  "geometry",
  "formats",
  "dataset",
  "network",
  "evidence",
  "verdict",
  "scoring",
  "calibration",
  "flicker",
  "export",
  "pipeline",
];
const BROWSER = ["viewer", "app"];
const NODE = ["node", "cli"];
const TESTS = "\\.test\\.|/testing/";

const folders = (names) => `^src/(${names.join("|")})/`;

function forbid(name, comment, from, to) {
  return { name, comment, severity: "error", from: { path: folders(from), pathNot: TESTS }, to };
}

export default {
  forbidden: [
    ...SHARED.map((folder, i) =>
      forbid(`${folder}-looks-up`, "A folder imports only from those above it.", [folder], {
        path: [folders([...SHARED.slice(i + 1), ...BROWSER, ...NODE]), "^src/index"],
      }),
    ),
    forbid("browser-without-node", "The two hosts never import each other.", BROWSER, { path: folders(NODE) }),
    forbid("node-without-browser", "The two hosts never import each other.", NODE, { path: folders(BROWSER) }),
    forbid("node-without-cli", "node/ is above cli/.", ["node"], { path: folders(["cli"]) }),
    forbid("viewer-without-react", "The viewer knows neither React nor the app.", ["viewer"], {
      path: [folders(["app"]), "node_modules/(@types/)?(react|zustand)"],
    }),
    forbid("no-node-modules", "This runs in a browser too.", [...SHARED, ...BROWSER], { dependencyTypes: ["core"] }),
    forbid("no-test-code", "Only tests use test helpers.", [...SHARED, ...BROWSER, ...NODE], { path: TESTS }),
    {
      name: "no-circles",
      comment: "Types alone may refer to each other, since they are gone before the code runs.",
      severity: "error",
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
    },
  ],
  options: {
    parser: "tsc",
    tsPreCompilationDeps: true,
    doNotFollow: "node_modules",
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "default"] },
    skipAnalysisNotInRules: true,
  },
};
