// A program that runs one feature through the built API: `call API_URL FEATURE INPUTS_AS_JSON`.
import { FEATURES } from "./features.ts";

const [url, name, inputs] = process.argv.slice(2);
await FEATURES[name].call(await import(url), JSON.parse(inputs));
