import { expose } from "comlink";
import { SetWork } from "./set-work.ts";

expose(new SetWork());
