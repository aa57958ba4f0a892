// Holds the client's codec against @msgpack/msgpack, on every size boundary and on seeded values.

import assert from "node:assert/strict";
import * as reference from "@msgpack/msgpack";
import { decode, encode } from "../../../server/patternhall/server/web/wire/msgpack.js";

let seed = 1;
const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const many = (length, make) => Array.from({ length }, (_, index) => make(index));
const mapOf = (length, make) => Object.fromEntries(many(length, (index) => [`k${index}`, make()]));

const integers = [0, 5, 7, 8, 15, 16, 31, 32, 52]
  .flatMap((bits) => [2 ** bits - 1, 2 ** bits, 2 ** bits + 1])
  .flatMap((number) => [number, 0 - number]);
const scalars = [
  ...integers,
  Number.MAX_SAFE_INTEGER,
  Number.MIN_SAFE_INTEGER,
  null,
  true,
  false,
  0.5,
  -1e-9,
  1e300,
  Infinity,
  "",
  "é",
  "日本語",
  "🂡<b>",
  "a\0b",
];
const sized = [0, 1, 15, 16, 31, 32, 255, 256, 65535, 65536].flatMap((length) => [
  "x".repeat(length),
  many(length, () => 1),
  mapOf(length, () => null),
]);

function any(depth) {
  const kind = below(depth ? 3 : 1);
  if (kind === 0) return scalars[below(scalars.length)];
  return (kind === 1 ? many : mapOf)(below(6), () => any(depth - 1));
}

const values = [...scalars, ...sized, ...many(1000, () => any(4))];
for (const value of values) {
  const theirs = reference.encode(value);
  assert.deepEqual(encode(value), new Uint8Array(theirs));
  assert.deepEqual(decode(theirs), value);
}

assert.equal(decode(reference.encode(0.25, { forceFloat32: true })), 0.25);
assert.equal(decode(encode("\ufeffname")), "\ufeffname");
assert.deepEqual(reference.decode(encode({ kept: null, dropped: undefined })), { kept: null });

const hostile = decode(encode(JSON.parse('{"__proto__": {"polluted": true}}')));
assert.equal(hostile.polluted, undefined);

const whole = encode({ type: "update", list: [1, 2.5, "three", 70000] });
for (let length = 0; length < whole.length; length++) {
  assert.throws(() => decode(whole.subarray(0, length)), RangeError);
}
for (const bytes of [[1, 2], [0xc1], [0xc4, 0], [0xdd, 255, 255, 255, 255]]) {
  assert.throws(() => decode(Uint8Array.from(bytes)), RangeError);
}

console.log(values.length);
