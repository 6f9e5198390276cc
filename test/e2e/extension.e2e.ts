import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { folderWith, writeFiles } from "../support/jobs";
import { openEditor } from "./editor";
import { until, userOf } from "./user";

const HOSTILE = `object Hostile extends App {
  val sc = new org.apache.spark.SparkContext("local[2]", "分区 🙂")
  val 行 = /* 🙂 */ sc.textFile("odd", 1); 行.count()
}
`;

const CLUSTER = `object Cluster extends App {
  val sc = new org.apache.spark.SparkContext()
  sc.makeRDD(1 to 99).count()
}
`;

/** Consent to run there is never given. */
const NO_CLUSTER = "spark://127.0.0.1:9";
const SCRIPT = `#!/bin/bash
# don't run spark-submit by hand
N=10
spark-submit --name prod --master ${NO_CLUSTER} $OPTS --num-executors $N job.jar in
echo done
`;

function examples() {
  const folder = folderWith({
    "odd/[run](command:x) <b>.txt": "[a](http://x) **b**\n<img src=x>\n",
    "Cluster.scala": CLUSTER,
    "Hostile.scala": `\ufeff${HOSTILE.replaceAll("\n", "\r\n")}`,
  });
  for (const name of ["slices", "word-count"]) fs.cpSync(`examples/${name}`, folder, { recursive: true });
  fs.cpSync("examples/yarn-job", path.join(folder, "yarn-job"), { recursive: true });
  return folder;
}

function inEditor(options, tests) {
  const session = {};
  before(async () => {
    session.folder = examples();
    session.editor = await openEditor(session.folder, await options());
    session.user = userOf(session.editor.page);
  });
  afterEach(async function () {
    if (this.currentTest.state === "failed")
      await session.user.page.screenshot({
        path: `.cache/failed-${this.currentTest.title.replace(/\W+/g, "-")}.png`,
      });
  });
  after(() => session.editor?.close());
  tests(session);
}

describe("the extension from the checkout", () =>
  inEditor(
    () => ({}),
    (session) => {
      it("shows hints", async () => {
        await session.user.open("Slices.scala");
        await session.user.sees(/6, 7\), 3\) *3 slices · 2\|2\|3/);
      });
    },
  ));

describe("the installed .vsix", () =>
  inEditor(
    async () => ({
      vsix: path.resolve(await (await import("../../scripts/package.mjs")).packageExtension()),
    }),
    (session) => {
      it("shows hints and the working behind them", async () => {
        const { user } = session;
        await user.open("Slices.scala");
        await user.sees(/new SparkContext\(conf\) *parallelism 4 · local\[4\]/);
        await user.sees(/digits\.txt", 3\) *4 partitions · 1 empty/);
        await user.sees(/collect\(\) *5 tasks · 2 stages/);
        const hover = user.plain(await (await user.hover("digits.txt", "textFile")).innerText());
        assert.match(hover, /goalSize {2}= 10 \/ 3 = 3 B/);
        assert.match(hover, /empty: its line belongs to split 2/);
      });

      it("applies the numSlices fix from the light bulb", async () => {
        const { user } = session;
        await user.fix("few", "makeRDD", "Set numSlices to 3: no empty tasks (now 5 of 8 empty)");
        await user.sees(/"c"\), 3\) *3 slices · 1\|1\|1/);
      });

      it("colours Scala, and opens a rule's page at that rule", async () => {
        const { user } = session;
        const colourOf = (word) =>
          user.page
            .locator(".view-line span span", { hasText: word })
            .first()
            .evaluate((each) => getComputedStyle(each).color);
        assert.equal(new Set(await Promise.all(["import", "local[4]", "setMaster"].map(colourOf))).size, 3);
        const heading = user.map().locator("#empty-partitions");
        const isAtTop = async () =>
          assert.ok(Math.abs(await heading.evaluate((each) => each.getBoundingClientRect().top)) < 50);
        // VS Code's preview scrolls only once, as it loads, and now and then not at all.
        await until(async () => {
          await (await user.hover("digits.txt", "textFile")).getByText("empty-partitions").click();
          await until(isAtTop, 10).finally(() => user.closeTab("Preview rules.md"));
        });
      });

      it("follows a data file and a setting", async () => {
        const { user, folder } = session;
        writeFiles(folder, { "data/digits.txt": 200 * 1024 * 1024 });
        await user.sees(/digits\.txt", 3\) *7 partitions · 8–32 MiB/);
        writeFiles(folder, {
          ".vscode/settings.json": '{ "partitionLens.conf": { "spark.default.parallelism": 9 } }',
        });
        await user.sees(/parallelism 9/);
        writeFiles(folder, { ".vscode/settings.json": "{}" });
        await user.sees(/parallelism 4/);
      });

      it("places hints after wide characters, and shows a file's name and lines as text", async () => {
        const { user } = session;
        await user.open("Hostile.scala");
        await user.sees(/textFile\("odd", 1\) *1 partition · 32 B *; 行\.count\(\) *1 task/);
        const hover = await user.hover("odd", "textFile");
        assert.match(user.plain(await hover.innerText()), /\[run\]\(command:x\) <b>\.txt/);
        assert.equal(
          await hover.locator(".markdown-hover a, .markdown-hover img, .markdown-hover b").count(),
          0,
        );
      });

      it("switches the profile from the status bar", async () => {
        const { user } = session;
        await user.open("DailyVisits.scala");
        await user.sees(/parallelism 40 · yarn/);
        await user.sees(/textFile\(logs\) *24 partitions/);
        await user.page.locator(".statusbar-item", { hasText: "nightly" }).click();
        await user.page.locator(".quick-input-list .monaco-list-row", { hasText: "backfill" }).click();
        await user.sees(/parallelism 200 · yarn/);
        await user.sees(/textFile\(logs\) *72 partitions/);
        assert.match(
          user.plain(await (await user.hover("logs)", "textFile")).innerText()),
          /nightly +24 partitions/,
        );
        await user.open("tables.hql");
        await user.sees(/GROUP BY url *[\d–]+ mappers/);
      });

      it("runs a job locally and draws its partitions", async () => {
        const { user } = session;
        await user.open("WordCount.scala");
        await user.clickLens("Run locally");
        const map = user.map();
        await until(async () =>
          assert.deepEqual(await map.locator(".step .op").allInnerTexts(), [
            "textFile",
            "flatMap",
            "map",
            "reduceByKey",
          ]),
        );
        assert.equal(await map.locator(".stage").count(), 2);
        assert.match(await map.locator("body").innerText(), /\(the,15\)/);
        await map.locator(".step").first().locator(".bar").first().click();
        await until(async () =>
          assert.match(await map.locator(".step").first().innerText(), /The ferry left the harbour/),
        );
        await user.closeTab("Partition map");
      });

      it("runs a job on Spark once, however often it is clicked, and ticks the hints", async function () {
        if (!process.env.SPARK_HOME) this.skip();
        const { user } = session;
        await user.open("WordCount.scala");
        await user.clickLens("Run on Spark");
        await user.decide("on this machine?", "Run");
        await user.clickLens("Run on Spark");
        await user.isTold("WordCount.scala is already running");
        await user.sees(/shuffle → 3 partitions ✓/, 150);
        await user.sees(/2 stages ✓/);
      });

      it("says that a run was cancelled", async function () {
        if (!process.env.SPARK_HOME) this.skip();
        const { user } = session;
        await user.clickLens("Run on Spark");
        await user.page.locator("[id='status.runningTasks']").waitFor();
        await user.command("Tasks: Terminate Task");
        await user.page.locator(".quick-input-list .monaco-list-row", { hasText: "WordCount" }).click();
        await user.isTold("was cancelled");
        await user.command("View: Close All Editors");
      });

      it("opens the walkthrough's example with its data, and keeps its edits", async () => {
        const { user } = session;
        await user.pressInWalkthrough("Read the hints", "Open an Example");
        await user.sees(/digits\.txt", 3\) *4 partitions · 1 empty/);
        await user.fix("few", "makeRDD", "Set numSlices to 3");
        await user.command("File: Save All Files");
        await user.command("View: Close All Editors");
        await user.pressInWalkthrough("Read the hints", "Open an Example");
        await user.sees(/"c"\), 3\) *3 slices/);
        await user.command("View: Close All Editors");
      });

      it("imports a pasted script from the walkthrough, and ticks the step only then", async () => {
        const { user, folder } = session;
        const tick = user.page
          .locator(".getting-started-step", { hasText: "Describe your cluster" })
          .locator(".complete");
        await user.pressInWalkthrough("Describe your cluster", "Import a spark-submit Command");
        await user.answer("Paste a spark-submit", "ls");
        assert.equal(await tick.count(), 0);
        await user.answer("holds no spark-submit", SCRIPT);
        await user.decide("$OPTS is not known", "Open partition-lens.json");
        assert.deepEqual(
          JSON.parse(fs.readFileSync(path.join(folder, "partition-lens.json"), "utf8")).profiles,
          {
            prod: { master: NO_CLUSTER, executors: 10, args: ["in"] },
          },
        );
        await user.page.locator(".tab.active", { hasText: "partition-lens.json" }).waitFor();
        await user.command("Partition Lens: Switch Profile");
        await user.page.locator(".quick-input-list .monaco-list-row", { hasText: "prod" }).click();
        await user.page.locator(".tab", { hasText: /Welcome|Walkthrough/ }).click();
        await tick.waitFor();
      });

      it("sets the cluster's size from the light bulb, and leaves the hints in view", async () => {
        const { user } = session;
        await user.open("Cluster.scala");
        await user.fix("val sc", "SparkContext", "Set the job's cores");
        await user.answer("most cores", "12");
        await user.sees(/parallelism 12/);
        assert.equal(await user.page.locator(".editor-group-container").count(), 1);
      });

      it("asks again, by name, before it runs on another master", async () => {
        await session.user.clickLens("Run on Spark");
        await session.user.decide(`Run this job on ${NO_CLUSTER}?`, "Cancel");
      });
    },
  ));
