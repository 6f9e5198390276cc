import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { Dependencies } from "../../../../../server/workspace/dependencies";
import { layerContext } from "../../../../../server/workspace/inputs";
import { readExcerpt } from "../../../../../server/workspace/storage/data/readers";
import { mountRemote } from "../../../../../server/workspace/storage/listings/mounts";
import { parseRemotePath } from "../../../../../server/workspace/storage/listings/remote-path";
import { blockingSnapshot, LiveSnapshot } from "../../../../../server/workspace/storage/snapshot";
import { Store } from "../../../../../server/workspace/storage/store";
import { fixture, readData, readText } from "../../../../support/data-files";
import { folderWith } from "../../../../support/jobs";

const LINES = { syntax: { format: "text" }, bytes: 1 << 20, keep: 100 };
const bytesOf = (name) => fs.readFileSync(fixture(name));
const storeOf = (snapshot, roots = undefined) => new Store(snapshot, new Map(), roots);

async function until(condition) {
  while (!condition()) await new Promise((resolve) => setTimeout(resolve, 10));
}

describe("looking inside data files", () => {
  it("a file is read again when it changes at the same size", async () => {
    const file = path.join(folderWith({ f: "a\n".repeat(400) }), "f");
    const snapshot = new LiveSnapshot(() => undefined);
    try {
      const store = storeOf(snapshot);
      const rowsNow = () => store.files.excerpt(file, LINES).value?.rows;
      await until(() => rowsNow() === 400);
      const dependencies = new Dependencies();
      layerContext({ store, dependencies }, {}).files.excerpt(file, { ...LINES });
      assert.ok(dependencies.areUnchanged());
      fs.writeFileSync(file, "abc\n".repeat(200));
      await until(() => rowsNow() === 200);
      assert.ok(!dependencies.areUnchanged());
    } finally {
      snapshot.dispose();
    }
  });

  it("a long file is read in many steps", () => {
    const file = path.join(folderWith({ f: `${"a".repeat(99)}\n`.repeat(5000) }), "f");
    assert.ok([...readExcerpt(file, 500_000, LINES)].length >= 30);
  });

  it("a mapped path leads to its local file", () => {
    const mappings = [
      {
        prefix: parseRemotePath("s3://lake/t"),
        value: folderWith({ p: bytesOf("groups.parquet"), t: "a\nb" }),
      },
    ];
    const view = mountRemote(storeOf(blockingSnapshot()).files, { listings: [], mappings, blockSizes: [] });
    assert.equal(view.footer("s3://lake/t/p", "parquet").value.rows, 1000);
    assert.equal(view.excerpt("s3://lake/t/t", LINES).value.rows, 2);
  });

  it("an untrusted workspace reads nothing outside itself", () => {
    const [folder, outside] = [folderWith(), folderWith({ f: bytesOf("groups.parquet") })];
    fs.symlinkSync(outside, path.join(folder, "door"), "junction");
    const { files } = storeOf(blockingSnapshot(), [folder]);
    for (const file of [`${outside}/f`, `${folder}/door/f`]) {
      assert.match(files.footer(file, "parquet").reason.text, /not trusted/);
      assert.match(files.excerpt(file, LINES).reason.text, /not trusted/);
    }
  });
});

describe("damaged data files", () => {
  const reasonFor = (content, format, name = "f") => readText({ [name]: content }, format).schema.open.text;

  function parquetWith(footer, length = footer.length) {
    const end = Buffer.from("....PAR1");
    end.writeUInt32LE(length);
    return Buffer.concat([Buffer.from("PAR1"), Buffer.from(footer), end]);
  }

  it("each ends in a reason that names the cause", () => {
    assert.match(reasonFor(bytesOf("types.parquet").subarray(0, 5000), "parquet"), /cut short/);
    assert.match(reasonFor(bytesOf("types.orc").subarray(0, 3000), "orc"), /cut short/);
    assert.match(reasonFor(bytesOf("types.parquet"), "orc"), /another format/);
    assert.match(reasonFor(parquetWith([0], 2 ** 31), "parquet"), /footer is over 4 MiB/);
    assert.match(reasonFor(parquetWith([0], 1000), "parquet"), /points outside itself/);
    assert.match(
      reasonFor(gzipSync("a,b\n".repeat(99)).subarray(0, 20), "csv", "f.gz"),
      /compressed data is damaged/,
    );
    assert.match(reasonFor(`{"a":${"[".repeat(100_000)}`, "json"), /nests more than 64/);
    assert.match(reasonFor(`{"a":"${"x".repeat(3 << 20)}"}`, "json"), /record is over 2 MiB/);
    assert.match(reasonFor("1,".repeat(3000), "csv"), /more than 2,000 columns/);
  });

  it("lists that claim millions of elements take no memory", () => {
    const listOfLists = [0xf9, 0xff, 0xff, 0xff, 0x0f];
    assert.match(
      reasonFor(parquetWith([0x19, ...Array(500).fill(listOfLists).flat()]), "parquet"),
      /damaged/,
    );
  });

  it("text that inflates hundreds of times is read only up to the cap", () => {
    const { rows } = readText({ "f.gz": gzipSync(Buffer.alloc(40e6, `${"a".repeat(99)}\n`)) }, "text")
      .files[0];
    assert.ok(rows.min > 0 && rows.min * 100 <= 4 << 20, `${rows.min} rows were read`);
    assert.equal(rows.max, Infinity);
    assert.ok(rows.likely > 300_000 && rows.likely < 500_000);
  });

  it("any changed bytes give bounds that are in order, and never an error", () => {
    const names = [
      "types.parquet",
      "types-v2-legacy.parquet",
      "types.orc",
      "codecs/none.parquet",
      "codecs/lz4.parquet",
      "codecs/none.orc",
      "runs.orc",
      "runs-v1.orc",
    ];
    const changes = fc.array(fc.tuple(fc.noBias(fc.nat()), fc.noBias(fc.nat(255))), {
      minLength: 1,
      maxLength: 4,
    });
    const file = path.join(folderWith(), "f");
    const property = fc.property(fc.constantFrom(...names), changes, (name, edits) => {
      const bytes = bytesOf(name);
      for (const [at, byte] of edits) bytes[at % bytes.length] = byte;
      fs.writeFileSync(file, bytes);
      const { files, columns } = readData(file, name.split(".")[1]);
      for (const { min, likely, max } of [
        files[0].rows,
        ...columns.flatMap((each) => [each.nulls, each.distinct, each.bytes]),
      ]) {
        assert.ok(min <= likely && likely <= max, `${min} ${likely} ${max}`);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  });
});
