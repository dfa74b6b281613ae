// SQLite reads its log up to the first bad frame and drops the rest in silence, so we look for damage ourselves.
// The layout is in https://sqlite.org/fileformat2.html#walformat.

import { closeSync, openSync, readSync } from "node:fs";

const HEADER = { magic: 0, pageBytes: 8, salt: 16, sum: 24, bytes: 32 };
const FRAME = { commit: 4, salt: 8, sum: 16, page: 24 };
const LITTLE_ENDIAN = 0x377f0682;

type Sum = readonly [number, number];

/**
 * Whether SQLite would drop a write that was completed. A crash or a full disk can leave frames behind the last good
 * one, but never a whole commit frame: that is written last.
 */
export function isLogDamaged(path: string): boolean {
  const file = openSync(path, "r");
  try {
    return losesCommit((buffer) => readSync(file, buffer) === buffer.length);
  } finally {
    closeSync(file);
  }
}

function losesCommit(fill: (buffer: Buffer) => boolean): boolean {
  const header = Buffer.alloc(HEADER.bytes);
  if (!fill(header)) return false;
  const isLittle = header.readUInt32BE(HEADER.magic) === LITTLE_ENDIAN;
  let sum = sumAt(header, HEADER.sum);
  // The header is synced before any frame, so it can be torn only where nothing follows.
  if (!isSame(sum, checksum([0, 0], header.subarray(0, HEADER.sum), isLittle))) return fill(Buffer.alloc(1));

  const salt = header.subarray(HEADER.salt, HEADER.sum);
  const frame = Buffer.alloc(FRAME.page + header.readUInt32BE(HEADER.pageBytes));
  let hasStopped = false;
  while (fill(frame)) {
    const ofHead = checksum(sum, frame.subarray(0, FRAME.salt), isLittle);
    // Going on from the stored sum lets a frame prove itself whole behind a bad one.
    sum = sumAt(frame, FRAME.sum);
    const isWhole =
      salt.equals(frame.subarray(FRAME.salt, FRAME.sum)) &&
      isSame(sum, checksum(ofHead, frame.subarray(FRAME.page), isLittle));
    if (!isWhole) hasStopped = true;
    else if (hasStopped && frame.readUInt32BE(FRAME.commit) > 0) return true;
  }
  return false;
}

function checksum([a, b]: Sum, bytes: Buffer, isLittle: boolean): Sum {
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = 0; at < bytes.length; at += 8) {
    a = (a + b + words.getInt32(at, isLittle)) | 0;
    b = (b + a + words.getInt32(at + 4, isLittle)) | 0;
  }
  return [a, b];
}

function sumAt(bytes: Buffer, at: number): Sum {
  return [bytes.readInt32BE(at), bytes.readInt32BE(at + 4)];
}

function isSame(one: Sum, other: Sum): boolean {
  return one[0] === other[0] && one[1] === other[1];
}
