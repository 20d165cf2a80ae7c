import { expose } from "comlink";
import { ExportWork } from "./export-work.ts";

expose(new ExportWork());
