// The part of msgpack that the protocol uses: nil, booleans, numbers, strings, arrays and maps.

const toBytes = new TextEncoder();
const toText = new TextDecoder("utf-8", { ignoreBOM: true });

/**
 * Fields whose value is `undefined` are left out.
 * @param {unknown} value
 * @returns {Uint8Array<ArrayBuffer>}
 */
export function encode(value) {
  /** @type {number[]} */
  const out = [];
  write(out, value);
  return Uint8Array.from(out);
}

/** @param {number[]} out @param {unknown} value */
function write(out, value) {
  if (value === null || value === undefined) {
    out.push(0xc0);
  } else if (typeof value === "boolean") {
    out.push(value ? 0xc3 : 0xc2);
  } else if (typeof value === "number") {
    writeNumber(out, value);
  } else if (typeof value === "string") {
    const bytes = toBytes.encode(value);
    if (bytes.length < 32) out.push(0xa0 | bytes.length);
    else if (bytes.length < 256) out.push(0xd9, bytes.length);
    else writeLength(out, 0xda, bytes.length);
    for (const byte of bytes) out.push(byte);
  } else if (Array.isArray(value)) {
    if (value.length < 16) out.push(0x90 | value.length);
    else writeLength(out, 0xdc, value.length);
    for (const item of value) write(out, item);
  } else if (typeof value === "object") {
    const fields = Object.entries(value).filter(([, field]) => field !== undefined);
    if (fields.length < 16) out.push(0x80 | fields.length);
    else writeLength(out, 0xde, fields.length);
    for (const part of fields.flat()) write(out, part);
  } else {
    throw new TypeError(`msgpack cannot hold a ${typeof value}`);
  }
}

/** @param {number[]} out @param {number} value */
function writeNumber(out, value) {
  if (!Number.isSafeInteger(value)) {
    const view = new DataView(new ArrayBuffer(8));
    view.setFloat64(0, value);
    out.push(0xcb, ...new Uint8Array(view.buffer));
  } else if (value >= -32 && value < 128) {
    out.push(value & 0xff);
  } else {
    const fits = (/** @type {number} */ size) =>
      value < 0 ? value >= -(256 ** size) / 2 : value < 256 ** size;
    const power = [1, 2, 4, 8].findIndex(fits);
    writeInteger(out, (value < 0 ? 0xd0 : 0xcc) + power, 2 ** power, value);
  }
}

/** @param {number[]} out @param {number} tag of the 16-bit form @param {number} length */
function writeLength(out, tag, length) {
  if (length < 0x10000) writeInteger(out, tag, 2, length);
  else writeInteger(out, tag + 1, 4, length);
}

/** @param {number[]} out @param {number} tag @param {number} size @param {number} value */
function writeInteger(out, tag, size, value) {
  const view = new DataView(new ArrayBuffer(8));
  view.setBigInt64(0, BigInt(value));
  out.push(tag, ...new Uint8Array(view.buffer, 8 - size));
}

/**
 * Throws RangeError unless the bytes are exactly one value.
 * @param {Uint8Array} bytes
 * @returns {unknown}
 */
export function decode(bytes) {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  let at = 0;

  /** Moves past `size` bytes, and gives where they began. @param {number} size */
  function take(size) {
    if (size > bytes.length - at) throw new RangeError("msgpack ends too soon");
    at += size;
    return at - size;
  }

  const u8 = () => view.getUint8(take(1));
  const u16 = () => view.getUint16(take(2));
  const u32 = () => view.getUint32(take(4));
  const text = (/** @type {number} */ size) => toText.decode(bytes.subarray(take(size), at));

  /** @param {number} length */
  function array(length) {
    const items = [];
    while (items.length < length) items.push(read());
    return items;
  }

  /** @param {number} length */
  function map(length) {
    const fields = [];
    while (fields.length < length) fields.push([String(read()), read()]);
    // fromEntries defines its keys, so that one named __proto__ is only data.
    return Object.fromEntries(fields);
  }

  /** @returns {unknown} */
  function read() {
    const tag = u8();
    if (tag < 0x80) return tag;
    if (tag < 0x90) return map(tag & 0x0f);
    if (tag < 0xa0) return array(tag & 0x0f);
    if (tag < 0xc0) return text(tag & 0x1f);
    if (tag >= 0xe0) return tag - 0x100;
    switch (tag) {
      case 0xc0:
        return null;
      case 0xc2:
        return false;
      case 0xc3:
        return true;
      case 0xca:
        return view.getFloat32(take(4));
      case 0xcb:
        return view.getFloat64(take(8));
      case 0xcc:
        return u8();
      case 0xcd:
        return u16();
      case 0xce:
        return u32();
      case 0xcf:
        return Number(view.getBigUint64(take(8)));
      case 0xd0:
        return view.getInt8(take(1));
      case 0xd1:
        return view.getInt16(take(2));
      case 0xd2:
        return view.getInt32(take(4));
      case 0xd3:
        return Number(view.getBigInt64(take(8)));
      case 0xd9:
        return text(u8());
      case 0xda:
        return text(u16());
      case 0xdb:
        return text(u32());
      case 0xdc:
        return array(u16());
      case 0xdd:
        return array(u32());
      case 0xde:
        return map(u16());
      case 0xdf:
        return map(u32());
      default:
        throw new RangeError(`msgpack type 0x${tag.toString(16)} is not in the protocol`);
    }
  }

  const value = read();
  if (at < bytes.length) throw new RangeError("msgpack goes on after its value");
  return value;
}
