// ROS 1's serialisation. Foxglove's reader makes its code with `new Function`, which the page's policy forbids.
import type { parse } from "@foxglove/rosmsg";
import { viewOf } from "../bytes.ts";

type Definitions = ReturnType<typeof parse>;

const DEEPEST = 16;

/** The first definition is the message's own. Fields are named in lower case, as ROS 2 names them. */
export function ros1Decoder(types: Definitions): (data: Uint8Array) => unknown {
  return (data) => {
    const view = viewOf(data);
    let offset = 0;
    const take = (length: number) => {
      offset += length;
      if (offset > data.length) throw new RangeError("a message ends too soon");
      return offset - length;
    };
    const bytes = (length: number) => data.subarray(take(length), offset);
    const uint32 = () => view.getUint32(take(4), true);
    // Those that images, lenses and poses are made of.
    const plain: Record<string, () => unknown> = {
      bool: () => data[take(1)] !== 0,
      uint8: () => data[take(1)],
      uint32,
      float64: () => view.getFloat64(take(8), true),
      string: () => new TextDecoder().decode(bytes(uint32())),
      time: () => ({ sec: uint32(), nsec: uint32() }),
    };

    function read({ definitions }: Definitions[number], depth: number): unknown {
      const fields = definitions.filter(({ isConstant }) => !isConstant);
      const entries = fields.map(({ name, type, isComplex, isArray, arrayLength }) => {
        const nested = isComplex && depth < DEEPEST && types.find((one) => one.name === type);
        const one = nested ? () => read(nested, depth + 1) : plain[type];
        if (!one) throw new TypeError(`a message has a field of the type ${type}`);
        if (!isArray) return [name.toLowerCase(), one()];
        const length = arrayLength ?? uint32();
        if (length > data.length) throw new RangeError("a list runs past its message");
        return [name.toLowerCase(), type === "uint8" ? bytes(length) : Array.from({ length }, one)];
      });
      return Object.fromEntries(entries);
    }
    return read(types[0], 0);
  };
}
