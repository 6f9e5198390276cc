import assert from "node:assert/strict";
import fs from "node:fs";
import { murmur3 } from "../../../../shared/engine/jvm/murmur3";
import { boundsOf, ddlOf, fieldsOf, fixture, readData, readText } from "../../../support/data-files";

// Spark 3.5.5 gives these, but for its timestamp_ntz.
const TYPES =
  "id long, b boolean, i8 byte, i16 short, i32 int, i64 long, big long, f float, d double, d2 double, s string, " +
  "emoji string, bin binary, dec9 decimal(9,2), dec18 decimal(18,3), dec38 decimal(38,18), day date, " +
  "ts timestamp, old timestamp, ntz unknown, gap interval, arr array<int>, st struct<a:long,b:array<string>>, " +
  "m map<string,struct<x:long>>, none string";

const formatOf = (name) => name.split(".").at(-1);
const bytesOf = (name) => fs.readFileSync(fixture(name));

function factsOf(name) {
  const { schema, columns } = readData(fixture(name), formatOf(name));
  return Object.fromEntries(schema.fields.map((field, index) => [field.name, columns[index]]));
}

describe("Parquet and ORC files", () => {
  for (const name of ["types.parquet", "types-v2-legacy.parquet", "types.orc"]) {
    it(`${name} gives its schema, rows, nulls and ranges`, () => {
      const { schema, files } = readData(fixture(name), formatOf(name));
      assert.equal(ddlOf(schema), TYPES);
      assert.deepEqual(boundsOf(files[0].rows), [8, 8]);
      const { b, i32, s, day, d, emoji, big, none, dec38 } = factsOf(name);
      assert.deepEqual(
        [b, i32, none].map((each) => boundsOf(each.nulls)),
        [
          [2, 2],
          [1, 1],
          [8, 8],
        ],
      );
      assert.deepEqual(
        [i32, s, day].map((each) => boundsOf(each.range)),
        [
          [-7, 6993],
          ["é0", "é4x"],
          [19780, 19787],
        ],
      );
      // NaN is the greatest double, JavaScript orders these strings otherwise, and these longs are past 2^53.
      assert.deepEqual([d.range, emoji.range, big.range], [undefined, undefined, undefined]);
      assert.deepEqual(
        [boundsOf(none.distinct), boundsOf(dec38.bytes)],
        [
          [1, 1],
          [16, 16],
        ],
      );
    });
  }

  for (const name of ["types.parquet", "types-v2-legacy.parquet", "types.orc"]) {
    it(`${name} gives its nested values as likely ones`, () => {
      const { schema, files } = readData(fixture(name), formatOf(name));
      const likely = (column) => files[0].likely(schema.fields.findIndex((field) => field.name === column));
      const ids = [0, 1, 2, 3, 4, 5, 6, 7];
      assert.deepEqual(
        likely("arr"),
        ids.map((id) => (id === 6 ? null : ids.slice(0, 1 + (id % 4)))),
      );
      assert.deepEqual(
        likely("st"),
        ids.map((id) => (id % 7 === 0 ? null : [id, [`${id}`, null]])),
      );
      assert.deepEqual(
        likely("m"),
        ids.map((id) => (id === 1 ? null : [[`${id}`, [id]]])),
      );
    });

    it(`${name} gives its values`, () => {
      const { sample, files, schema } = readData(fixture(name), formatOf(name));
      const _ = undefined;
      const times = [1700000004000004, -1000000004000004];
      const likelyTime = files[0].likely(schema.fields.findIndex((field) => field.name === "ts"))[4];
      assert.equal(likelyTime, times[0]);
      assert.equal(sample.length, 8);
      assert.deepEqual(sample[4], [
        ...[
          4,
          true,
          -96,
          -38,
          3993,
          null,
          _,
          Math.fround(4 / 3),
          NaN,
          0,
          "é4x",
          "😀",
          null,
          -0.5,
          4938271.564,
          -1,
        ],
        ...[19784, ...(name.endsWith("orc") ? [_, _] : times), null, _, _, _, _, null],
      ]);
      const { s, st } = factsOf(name);
      assert.deepEqual(
        [boundsOf(s.distinct), boundsOf(s.bytes)],
        [
          [8, 8],
          [0, 5],
        ],
      );
      // Spark's rows give that struct 64 bytes.
      assert.ok(st.bytes.max >= 64 && st.bytes.max < 1000);
    });
  }

  it("without Spark's own schema, the physical types decide", () => {
    for (const name of ["types.parquet", "types-v2-legacy.parquet"]) {
      const files = {
        f: Buffer.from(bytesOf(name).toString("latin1").replace("row.metadata", "row.whatever"), "latin1"),
      };
      assert.equal(ddlOf(readText(files, "parquet").schema), TYPES.replace("gap interval", "gap long"));
      const conf = { "spark.sql.parquet.binaryAsString": "true" };
      assert.match(ddlOf(readText(files, "parquet", { conf }).schema), /bin string/);
    }
  });

  it("each codec is read", () => {
    for (const name of fs.readdirSync(fixture("codecs"))) {
      const { files, columns, sample } = readData(fixture(`codecs/${name}`), formatOf(name));
      assert.deepEqual([files[0].rows.min, columns[0].range], [100, { min: 0, max: 9 }], name);
      assert.deepEqual(
        sample.flat(),
        Array.from({ length: 100 }, (_, id) => id % 10),
      );
    }
  });

  for (const name of ["runs.orc", "runs-v1.orc"])
    it(`${name} gives the values that each kind of run stands for`, () => {
      const rowOf = (id) => [
        ...[id, 5000 - id * id, ((id * 7919) % 1009) - 500, Math.floor(id / 5)],
        (id % 97 === 0 && id % 512 > 200 ? id * 1000003 : (id * 31) % 13) - 40,
        ...[id % 3 === 0 ? null : `w${id % 11}`, id % 5 === 0],
      ];
      const rows = Array.from({ length: 1200 }, (_, id) => rowOf(id));
      assert.deepEqual(readData(fixture(name), "orc").sample, rows);
    });

  it("ORC's values go on from one stripe to the next", () => {
    const [orc, parquet] = ["orc", "parquet"].map((format) => readData(fixture(`groups.${format}`), format));
    assert.equal(orc.sample.length, 3000);
    assert.deepEqual(orc.sample.slice(0, 1000), parquet.sample);
    assert.ok(orc.sample.every(([key], id) => (key - murmur3([id, 0], 42)) % 1000 === 0));
  });

  it("groups fall in the splits of 700 bytes in which Spark reads them", () => {
    const splitsOf = (name) =>
      readData(fixture(name), formatOf(name)).files[0].groups.map(({ offset, rows }) => [
        offset - (offset % 700),
        rows,
      ]);
    assert.deepEqual(splitsOf("groups.parquet"), [
      [700, 493],
      [2800, 493],
      [3500, 14],
    ]);
    assert.deepEqual(splitsOf("groups.orc"), [
      [0, 1024],
      [2100, 1024],
      [4200, 952],
    ]);
  });

  it("the first path gives Parquet's schema, unless schemas are merged", () => {
    const schemaWith = (how) => ddlOf(readData(fixture("merge-parquet"), "parquet", how).schema);
    const merged = "a long, y string, st struct<p:int,q:int>, z long";
    assert.equal(schemaWith({}), "a long, y string, st struct<p:int>");
    assert.equal(schemaWith({ options: { mergeSchema: true } }), merged);
    assert.equal(schemaWith({ conf: { "spark.sql.parquet.mergeSchema": "true" } }), merged);
  });

  it("ORC files that differ, and a summary file that does, leave the schema open", () => {
    assert.match(readData(fixture("merge-orc"), "orc").schema.open.text, /different schemas/);
    const files = { "dt=1/f": bytesOf("groups.parquet"), _common_metadata: bytesOf("types.parquet") };
    assert.match(readText(files, "parquet").schema.open.text, /summary/);
  });

  it("fields match by name in any case, and a missing one is null", () => {
    const fields = fieldsOf("Z long, y string, a string");
    const { sample, columns } = readData(fixture("merge-parquet"), "parquet", { fields });
    assert.deepEqual(sample, [
      [null, "x", undefined],
      [null, "x", undefined],
      [0, null, undefined],
      [1, null, undefined],
    ]);
    assert.deepEqual(
      [boundsOf(columns[0].nulls), boundsOf(columns[0].distinct)],
      [
        [2, 2],
        [3, 3],
      ],
    );
    const conf = { "spark.sql.caseSensitive": "true" };
    assert.equal(readData(fixture("merge-parquet"), "parquet", { fields, conf }).columns[0].nulls.min, 4);
  });

  it("an option that is not modelled leaves only estimates", () => {
    const fields = fieldsOf("k int");
    const read = (options) => readData(fixture("groups.parquet"), "parquet", { options, fields });
    const { schema, files, columns } = read({ "parquet.private.read.filter.predicate": "x" });
    assert.match(schema.open.text, /predicate could change/);
    assert.deepEqual(files, [
      { rows: { min: 0, max: Infinity, likely: 1000 }, groups: undefined, sample: [] },
    ]);
    assert.equal(columns[0].range, undefined);
    assert.equal(
      read({ header: true, basePath: "x", "parquet.compression": "gzip" }).files[0].rows.min,
      1000,
    );
  });
});
