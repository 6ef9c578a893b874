/** Reading what the library put into the page. */

import { unzlibSync } from "fflate";

/** The JSON that was given to `make_page`. */
export function readPageData<Data>(): Data {
  const element = document.getElementById("page-data");
  if (!element?.textContent) throw new Error("The page holds no data; the file may have been cut short.");
  return JSON.parse(element.textContent) as Data;
}

/** Bytes that the library deflated and wrote in Base64 (src/report/packing.hpp). */
export type Packed = string;

function unpack(packed: Packed): Uint8Array {
  const binary = atob(packed);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return unzlibSync(bytes);
}

/** A column of numbers, exactly as the library had it. A missing value is NaN. */
export function unpackNumbers(packed: Packed): Float64Array {
  return new Float64Array(unpack(packed).slice().buffer);
}

export interface PackedLists {
  perChunk: number;
  chunks: Packed[];
}

/** Lists of integers. Each is its length and then its items, as zigzag varints. */
export class Lists {
  /** The chunks that have been requested so far. */
  private readonly unpacked = new Map<number, Uint8Array>();

  constructor(private readonly packed: PackedLists) {}

  get(index: number): Int32Array {
    const { perChunk, chunks } = this.packed;
    const chunk = Math.floor(index / perChunk);
    const bytes = this.unpacked.get(chunk) ?? unpack(chunks[chunk]);
    this.unpacked.set(chunk, bytes);

    const reader = new VarintReader(bytes);
    for (let before = index % perChunk; before > 0; before--) reader.skip(reader.next());
    const list = new Int32Array(reader.next());
    for (let item = 0; item < list.length; item++) list[item] = reader.next();
    return list;
  }
}

class VarintReader {
  private at = 0;

  constructor(private readonly bytes: Uint8Array) {}

  next(): number {
    let bits = 0;
    for (let shift = 0, more = true; more; shift += 7) {
      more = this.bytes[this.at] >= 0x80;
      bits |= (this.bytes[this.at++] & 0x7f) << shift;
    }
    return (bits >>> 1) ^ -(bits & 1);
  }

  skip(count: number): void {
    for (let left = count; left > 0; this.at++) if (this.bytes[this.at] < 0x80) left--;
  }
}
