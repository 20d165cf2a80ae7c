// Puts the photo encoder in the cache, so that no test has to wait for it.
import { detectorOptionsFrom } from "../src/cli/model-options.ts";
import { findEncoder } from "../src/node/open-detector.ts";

await findEncoder(detectorOptionsFrom({}));
