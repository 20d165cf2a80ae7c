// The flags that say what the stored values mean.
import { type Command, InvalidArgumentError, Option } from "commander";
import { InputError } from "../core/input-error.ts";
import { PRESETS, type PresetName } from "../core/protocol.ts";
import { SOURCES } from "../dataset/meaning/sources.ts";
import { FLIPS, flagFor, KINDS, MASKS, type MapOptions, ORDERS, PLACEMENTS, SYNCS, TURNS } from "../dataset/options.ts";
import { forEachModel, oneOf, positiveNumber, repeatable } from "./options.ts";

type FlagRole = "pred" | "truth" | "sensor" | "confidence";

export function numbersIn(text: string, usage: string, fits: (numbers: number[]) => boolean = () => true): number[] {
  const numbers = text.split(",").map((part) => (part.trim() ? Number(part) : Number.NaN));
  if (numbers.some(Number.isNaN) || !fits(numbers)) throw new InvalidArgumentError(`It must be ${usage}.`);
  return numbers;
}

/** A list would be taken for a repeated flag, so it travels in an object. */
function missingCodes(text: string): { list: number[] } {
  return { list: text === "none" ? [] : numbersIn(text, 'numbers with commas between, or "none"') };
}

function clippingPlanes(text: string): { list: number[] } {
  const fits = (planes: number[]) => planes.length === 2 && planes.every((plane) => plane > 0);
  return { list: numbersIn(text, 'two distances with a comma between, or "none"', fits) };
}

function degrees(text: string): number {
  return numbersIn(text, 'degrees below 180, "camera" or "none"', ([angle]) => angle > 0 && angle < 180)[0];
}

function frameCount(text: string): number {
  return numbersIn(text, "a whole number", (numbers) => numbers.length === 1 && Number.isInteger(numbers[0]))[0];
}

const orWord = (words: readonly string[], parse: (text: string) => unknown) => (text: string) =>
  words.includes(text) ? text : parse(text);

export const yesOrNo = (text: string) => oneOf(["yes", "no"])(text) === "yes";

const choice = (name: string, help: string, choices: readonly string[]) => ({
  value: name,
  help: `${help}: ${choices.join(", ")}`,
  parse: oneOf(choices),
});

const MAP_FLAGS = {
  unit: { value: "N", help: "stored values per metre (assumed: 1000 for 16-bit, 1 for floats)", parse: positiveNumber },
  kind: choice("kind", "what the values are", KINDS),
  source: choice("name", "what wrote the files", Object.keys(SOURCES)),
  missing: { value: "codes", help: 'stored values that mean missing, such as 0,65535, or "none"', parse: missingCodes },
  key: { value: "name", help: "the array or channel to take from a container", parse: String },
  placement: choice("how", "how a map of another shape lies on the photo", PLACEMENTS),
  turn: choice("degrees", "turn the map clockwise", TURNS),
  flip: choice("way", "mirror the map", FLIPS),
  mask: choice("marks", "the pixels that a mask, in the file or beside it, marks", MASKS),
  ray: {
    value: "lens",
    help: 'the values are distances along the rays: "camera", the view\'s width in degrees, or "none"',
    parse: orWord(["camera", "none"], degrees),
  },
  reversed: { value: "yes|no", help: "the values count from the top of their colour map or range", parse: yesOrNo },
  order: choice("how", "how the files that a stack was made from were sorted", ORDERS),
  sync: choice("how", "how the maps line up with a recording of another length", SYNCS),
  offset: { value: "N", help: "each file belongs to the frame that is N on", parse: frameCount },
  disparity: {
    value: "N",
    help: 'the values are disparities, and N is the focal length × the baseline; or "none"',
    parse: orWord(["none"], positiveNumber),
  },
  zBuffer: {
    value: "near,far",
    help: 'the values are a z-buffer that is 0 and 1 at these distances; or "none"',
    parse: orWord(["none"], clippingPlanes),
  },
  wrap: { value: "none", help: "the 16-bit values have not wrapped", parse: oneOf(["none"]) },
};

const PREDICTION_ONLY = ["kind", "reversed"];
const REFERENCE_ONLY = ["offset", "disparity", "zBuffer", "wrap"];

export function withFrameOptions(command: Command, roles: readonly Exclude<FlagRole, "confidence">[]): Command {
  command
    .optionsGroup("Reading the files:")
    .option("--list <file>", "a split list, which pairs the files as its rows name them")
    .option(
      "--cameras <path>",
      "cameras.json, COLMAP's folder, transforms.json, a trajectory, pose files or one lens; give it twice for poses and a lens",
      repeatable(String),
    );
  for (const role of roles) {
    for (const [name, { value, help, parse }] of Object.entries(MAP_FLAGS)) {
      const takers = roles.filter((taker) => !(taker === "pred" ? REFERENCE_ONLY : PREDICTION_ONLY).includes(name));
      if (!takers.includes(role)) continue;
      const flagOf = (taker: typeof role) => flagFor(taker === "pred" ? "prediction" : taker, name as keyof MapOptions);
      const option = new Option(`${flagOf(role)} <${value}>`, role === takers[0] ? help : `as ${flagOf(takers[0])}`);
      command.addOption(option.argParser(role === "pred" ? repeatable<unknown>(parse) : (text) => parse(text)));
    }
  }
  return command;
}

/** One of the prediction's flags, for a command that reads one file. */
export function predictionOption(name: keyof typeof MAP_FLAGS): Option {
  const { value, help, parse } = MAP_FLAGS[name];
  return new Option(`${flagFor("prediction", name)} <${value}>`, help).argParser((text): unknown => parse(text));
}

/** One role's options, for each of `count` models. Flags that were not given are left out. */
export function mapOptionsFrom(flags: object, role: FlagRole, count = 1): MapOptions[] {
  const options = Array.from({ length: count }, (): Record<string, unknown> => ({}));
  for (const name of Object.keys(MAP_FLAGS)) {
    const given: unknown = Reflect.get(flags, `${role}${name[0].toUpperCase()}${name.slice(1)}`);
    forEachModel(`--${role}-${name}`, given, count).forEach((value, i) => {
      if (value !== undefined) options[i][name] = value instanceof Object && "list" in value ? value.list : value;
    });
  }
  return options;
}

export function truthOptionsFrom(flags: { readonly preset?: PresetName }): MapOptions {
  return { ...(flags.preset && { source: PRESETS[flags.preset].truthSource }), ...mapOptionsFrom(flags, "truth")[0] };
}

/** For the commands that work on one model. */
export function onePrediction({ pred }: { readonly pred?: string | string[] }): void {
  if (Array.isArray(pred)) throw new InputError("This command takes one --pred. Run it once for each model.");
}
