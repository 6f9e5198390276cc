import assert from "node:assert/strict";
import { predict } from "../../../support/jobs";

const VIEWS = [
  "CREATE TEMPORARY VIEW t AS VALUES (1, 'ant'), (1, 'bee'), (2, 'bat'), (NULL, 'cow') AS t(n, word)",
  "CREATE TEMPORARY VIEW u AS VALUES (1, 10), (2, NULL), (3, 30) AS u(n, size)",
];

async function frameOf(sql) {
  const source = [...VIEWS, sql].map((each) => `spark.sql(${JSON.stringify(each)})`).join("\n");
  const { analysis } = await predict(source, { sparkVersion: "4.1" });
  return analysis.datasets.at(-1).results[0];
}

describe("SQL", () => {
  // The rows are counted by hand from the two views.
  for (const [sql, rows, columns] of [
    ["SELECT * FROM t WHERE '1'::int = n", 2, "n word"],
    ["SELECT * EXCEPT (n) FROM t", 4, "word"],
    ["FROM t |> WHERE n = 1 |> EXTEND n + 1 AS m |> DROP word", 2, "n m"],
    ["FROM t |> AGGREGATE count(*) AS c GROUP BY 1", 3, "n c"],
    ["SELECT n, count(*) AS c FROM t GROUP BY ALL ORDER BY ALL", 3, "n c"],
    ["SELECT count(*) AS c FROM VALUES (1), (2), (3) AS v(all) GROUP BY all", 3, "c"],
    ["SELECT IDENTIFIER('wo' || 'rd') AS IDENTIFIER('w') FROM IDENTIFIER('`t`')", 4, "w"],
    ["SELECT word FROM t WHERE n IS ! NULL", 3, "word"],
    ["SELECT word FROM t WHERE word NOT LIKE ANY ('b%', '%t')", 3, "word"],
    ["SELECT word FROM t WHERE word NOT LIKE ALL ('b%', '%t')", 1, "word"],
    ["SELECT n FROM t GROUP BY GROUPING SETS ((n), (n))", 6, "n"],
    ["SELECT 0 AS n FROM t GROUP BY t.n HAVING n > 0", 2, "n"],
    ["SELECT word FROM t a WHERE EXISTS (SELECT 1 FROM t b WHERE b.n = a.n + 1)", 2, "word"],
    ["SELECT n FROM u WHERE size NOT IN (SELECT size FROM u b WHERE b.n = u.n + 1)", 1, "n"],
    ["SELECT /* a /* nested */ comment */ n FROM t LIMIT 3 OFFSET 2 -- last", 2, "n"],
  ]) {
    it(`counts the rows of ${sql}`, async () => {
      const { plan, query } = await frameOf(sql);
      const { min, max } = query.rows().rows;
      assert.deepEqual([min, max, plan.output.map(({ name }) => name).join(" ")], [rows, rows, columns]);
    });
  }

  it("reads each of many nested leading FROMs once", async () => {
    const sql = `${"FROM (".repeat(30)}FROM t SELECT n${") s SELECT /*+ MAPJOIN(s) */ n".repeat(30)}`;
    assert.equal((await frameOf(sql)).query.rows().rows.max, 4);
  });

  for (const [sql, label] of [
    ["SELECT * FROM t, LATERAL (SELECT count(*) FROM u WHERE t.n = 1)", /correlated subquery/],
    ["SELECT * FROM t ASOF JOIN u MATCH_CONDITION (t.n >= u.n)", /not supported/],
    ["EXECUTE IMMEDIATE statement", /not supported/],
    [
      "WITH RECURSIVE r(i) MAX RECURSION LEVEL 9 AS (SELECT 1 UNION ALL SELECT i FROM r) FROM r",
      /not supported/,
    ],
  ]) {
    it(`does not guess at ${sql}`, async () => {
      const { partitions } = await frameOf(sql);
      assert.equal(partitions.kind, "unknown");
      assert.match(partitions.reason.label, label);
      assert.doesNotMatch(partitions.reason.text, /cannot be parsed/);
    });
  }
});
