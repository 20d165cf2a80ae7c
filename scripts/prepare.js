// npm runs this after `npm install` in a clone, before `npm pack`, and twice when it installs from a git URL.
import { build } from "./setup.js";

build();
