import assert from "node:assert/strict";
import path from "node:path";
import { findInstallation } from "../../server/real-spark/installation";
import { submitCommand } from "../../server/real-spark/submit";
import { ancestorsOf, viewPathOn } from "../../server/workspace/storage/paths";
import { NO_SETTINGS } from "../../shared/engine/cluster/settings";
import { isWithin, resolvePath } from "../../shared/engine/files/path";
import { folderWith } from "../support/jobs";

const { raw } = String;

describe("on Windows", () => {
  it("a file has one spelling, whichever the editor or the shell gives", () => {
    for (const written of [raw`c:\Jobs\src\..\Job.scala`, "C:/Jobs/Job.scala", raw`C:\Jobs\\.\Job.scala`])
      assert.equal(viewPathOn(path.win32, written), "C:/Jobs/Job.scala");
    assert.equal(viewPathOn(path.win32, raw`D:\Jobs`, raw`data\in`), "D:/Jobs/data/in");
  });

  it("the search for build files ends at the drive, or at the share", () => {
    assert.deepEqual(ancestorsOf("C:/Jobs/src/Job.scala"), ["C:/Jobs/src", "C:/Jobs", "C:/"]);
    const shared = viewPathOn(path.win32, raw`\\files\team\Job.scala`);
    assert.deepEqual(ancestorsOf(shared), ["//files/team/"]);
  });

  const paths = {
    [raw`data\in.txt`]: "C:/Jobs/data/in.txt",
    [raw`..\..\in.txt`]: "C:/in.txt",
    "/data/in.txt": "C:/data/in.txt",
    [raw`D:\data\*.csv`]: "D:/data/*.csv",
    [raw`d:\data`]: "D:/data",
    "file:///D:/data": "D:/data",
    [raw`file:///D:\data\in`]: "D:/data/in",
    [raw`hdfs://lake/a\*`]: raw`hdfs://lake/a\*`,
  };
  for (const [written, meant] of Object.entries(paths)) {
    it(`a job in C:\\Jobs finds ${written} at ${meant}`, () =>
      assert.equal(resolvePath(written, "C:/Jobs", NO_SETTINGS).value, meant));
  }

  it("a job on a share finds its relative paths there", () =>
    assert.equal(
      resolvePath(raw`data\in`, "//files/team/jobs", NO_SETTINGS).value,
      "//files/team/jobs/data/in",
    ));

  it("no backslash leads out of a workspace unseen", () =>
    assert.equal(
      isWithin(resolvePath(raw`data\..\..\Other`, "C:/Jobs", NO_SETTINGS).value, "C:/Jobs"),
      false,
    ));

  it("Spark is found by spark-submit.cmd, and Java by java.exe", () => {
    const home = folderWith({ "jars/": "", "bin/spark-submit.cmd": "", "jdk/bin/java.exe": "" });
    const found = findInstallation(undefined, { PATH: `${home}/bin`, JAVA_HOME: `${home}/jdk` });
    assert.deepEqual(found, { home, java: `${home}/jdk/bin/java.exe`, python: undefined });
  });

  it("Java is started without a shell, so the job's arguments stay as they are", () => {
    const installation = { home: raw`C:\Program Files\Spark`, java: raw`C:\jdk\bin\java.exe` };
    const job = ["job.jar", "a & b", "%PATH%"];
    const submission = {
      args: job,
      env: { HADOOP_CONF_DIR: raw`D:\conf` },
      prefersScript: true,
      jvmOptions: [],
    };
    const { program, args } = submitCommand(installation, submission, "win32");
    assert.equal(program, installation.java);
    assert.deepEqual(args.slice(args.indexOf("-cp") + 1), [
      raw`C:\Program Files\Spark\conf;C:\Program Files\Spark\jars\*;D:\conf`,
      "org.apache.spark.deploy.SparkSubmit",
      ...job,
    ]);
  });
});
