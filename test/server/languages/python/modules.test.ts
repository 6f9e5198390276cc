import assert from "node:assert/strict";
import { checkHints, predict } from "../../../support/jobs";
import { checkN, checkPython, WITH_CONTEXT } from "../../../support/python";

describe("Python's modules", () => {
  const LAYOUTS = {
    "beside the script": ["from conf import n", { "conf.py": "n = 3", "other/conf.py": "n = 4" }],
    "in a package, with relative imports": [
      "import etl.jobs.daily\nn = etl.jobs.daily.n",
      {
        "etl/__init__.py": "ONE = 1",
        "etl/jobs/daily.py": "from .. import ONE\nfrom ..base import *\nn = ONE + TWO",
        "etl/base.py": "TWO = 2",
      },
    ],
    "in a src layout": [
      "from etl import conf\nn = conf.n",
      { "src/etl/__init__.py": "", "src/etl/conf.py": "n = 3" },
    ],
    "in a folder that is put on the path": ["import helpers\nn = helpers.n", { "libs/helpers.py": "n = 3" }],
    "once, though they import each other": [
      "import a, b\nn = len(a.seen) + 2",
      {
        "a.py": "seen = []\nimport b",
        "b.py": "import a\na.seen.append(1)\nif __name__ == '__main__': a.seen.append(2)",
      },
    ],
  };
  for (const [name, [code, files]] of Object.entries(LAYOUTS))
    it(`are found ${name}`, () => checkN(code, "3", { files }));

  it("that are not modelled may be handed one object many times", () =>
    checkN(
      `client = lib.connect()
class Step(lib.Base):
  def run(self): self.seen = self.done
step = Step()
for n in range(600):
  step.done = n
  client.put(step)`,
      "599",
    ));

  it("are found above a script in a subfolder", () =>
    checkN("from shared.conf import n", "3", { name: "jobs/job.py", files: { "shared/conf.py": "n = 3" } }));

  it("are unknown where two far folders have the name", () =>
    checkN("from conf import n", "?", { files: { "a/conf.py": "n = 3", "b/conf.py": "n = 4" } }));

  it("do not take a session from an unknown import * for the shell's", () =>
    checkPython("from sessions import *\na = spark.range(9) # ?\nb = a.repartition(4) # 4"));

  it("give a script without a session the shell's", () =>
    checkPython("a = sc.parallelize([1]) # 6\nb = spark.range(9) # 6"));
});

describe("Python's entry points", () => {
  const HELPER = "def spread(rdd, n):\n  a = rdd.repartition(n * 2) # 14\n  return a";

  it("run a module from the script that imports it", () =>
    checkPython(HELPER, {
      name: "etl/steps.py",
      files: {
        "main.py": `${WITH_CONTEXT}from etl.steps import spread\nif __name__ == "__main__":\n  spread(sc.emptyRDD(), 7)`,
      },
    }));

  it("run what nothing calls with unknown parameters", () =>
    checkPython(`from pyspark.sql import DataFrame
import pandas
def typed(frame: DataFrame, n=3):
  a = frame.repartition(8) # 8
  b = a.coalesce(n) # 0–8
def by_name(spark):
  c = spark.range(5) # 6
def by_use(rows):
  d = rows.filter("x").withColumn("y", rows.x).repartition(4) # 4
def other(df, table: pandas.DataFrame):
  e = df.repartition(4) # none
  f = table.select("x") # none
class Job:
  def __init__(self, spark):
    self.spark, self.n, self.m = spark, 5, 5
  def tune(self):
    self.m = 9
  def run(self):
    g = self.spark.range(0, 9, 1, self.n) # 5
    h = self.spark.range(0, 9, 1, self.m) # ?`));

  it("say which parameter a count follows", () =>
    checkHints(
      `from typing import Optional\nfrom pyspark.sql import DataFrame\ndef clean(rows: Optional[DataFrame]):\n  kept = rows.filter("a")«same as rows»`,
      { name: "job.py" },
    ));

  it("give tests their fixtures, from conftest.py too", () =>
    checkPython(
      `import pytest, pyspark
@pytest.fixture(name="rows")
def make_rows(session):
  return session.createDataFrame([(1,)], ["a"])
def test_rows(rows):
  a = rows.union(rows) # 6`,
      {
        name: "tests/unit/test_job.py",
        files: {
          "tests/conftest.py": `import pytest\nfrom pyspark.sql import SparkSession\n@pytest.fixture(scope="session")\ndef session():\n  s = SparkSession.builder.master("local[3]").getOrCreate()\n  yield s\n  s.stop()`,
        },
      },
    ));

  it("run a module's set-up, and the fixtures that a mark asks for", () =>
    checkPython(`import pytest
from pyspark.sql import SparkSession
spark = SparkSession.builder.config("spark.sql.adaptive.enabled", "false").getOrCreate()
def setup_module(module):
  spark.conf.set("spark.sql.shuffle.partitions", 3)
@pytest.fixture
def width():
  spark.conf.set("spark.sql.shuffle.partitions", 4)
  return 9
def test_plain():
  a = spark.range(9).repartition("id") # 3
@pytest.mark.usefixtures("width")
class TestMarked:
  def test_it(self):
    b = spark.range(9).repartition("id") # 4
@pytest.mark.parametrize("width", [5, 6])
def test_given(width):
  c = spark.range(9).repartition(width) # ?`));

  it("give a test the fixtures that apply to it, and its own object to those of its class", () =>
    checkPython(`import pytest
from pyspark import SparkContext
sc = SparkContext()
WIDTHS = {"a": 2, "b": 2}
pytestmark = [pytest.mark.usefixtures("marked")]
@pytest.fixture(autouse=False)
def unused():
  WIDTHS["a"] = 9
@pytest.fixture
def marked():
  WIDTHS["b"] = 4
class Base:
  n = 2
  @pytest.fixture(autouse=True)
  def widen(self):
    self.n = 5
class TestIt(Base):
  def test_it(self):
    a = sc.parallelize([], WIDTHS["a"]) # 2
    b = sc.parallelize([], WIDTHS["b"]) # 4
    c = sc.parallelize([], self.n) # 5`));

  it("leave an abstract method to the subclasses", () =>
    checkPython(`from abc import abstractmethod
from pyspark import SparkConf, SparkContext
from pyspark.sql import DataFrame
class Job:
  parts: int
  @abstractmethod
  def configure(self, conf): pass
  @abstractmethod
  def slices(self): ...
  def extract(self) -> DataFrame:
    """Reads the input."""
    raise NotImplementedError
  def configured(self):
    conf = SparkConf().setMaster("local[2]")
    self.configure(conf)
    a = SparkContext(conf=conf).parallelize([]) # ?
  def sliced(self, sc):
    b = sc.parallelize([], self.slices()) # ?
  def spread(self):
    c = self.extract().repartition(4) # 4
  @classmethod
  def made(cls, sc):
    d = sc.parallelize([], cls.parts) # ?
    e = d.repartition(3) # 3`));

  it("give up track of the many objects that one library holds, and keep no value of theirs", () =>
    checkN(
      `client = lib.connect()
class Step(lib.Base):
  def run(self): self.size = self.size + 1
steps = [Step() for _ in range(150)]
for step in steps:
  step.size = 2
  client.put(step)
steps[0].late = 3
client.flush()
n = steps[0].late`,
      "?",
    ));

  it("forget what other functions may have changed before one that nothing calls", () =>
    checkPython(`from pyspark import SparkContext
sc = SparkContext()
CONFIG = {"n": 2, "kept": 3}
class Limits:
  n = 2
def configure(n):
  CONFIG["n"] = Limits.n = n
def run():
  a = sc.parallelize([], CONFIG["n"]) # ?
  b = sc.parallelize([], CONFIG["kept"]) # 3
  c = sc.parallelize([], Limits.n) # ?
class Job:
  def __init__(self):
    self.parts, self.n, self.kept = [1], 2, 3
  def grow(self):
    self.parts.append(1)
    self.n, self.m = 4, 5
  def run(self):
    d = sc.parallelize([], len(self.parts)) # ?
    e = sc.parallelize([], self.n) # ?
    f = sc.parallelize([], self.kept) # 3`));

  it("do not take a dataset that may be None for present", () =>
    checkPython(`from typing import Optional
from pyspark.sql import DataFrame, SparkSession
spark = SparkSession.builder.getOrCreate()
def run(df: Optional[DataFrame] = None):
  c = spark.range(9).repartition(2 if df is None else 8) # 2–8`));

  it("do not take an SQLContext for a session", () =>
    checkPython(`from pyspark.sql import SparkSession, SQLContext
spark = SparkSession.builder.getOrCreate()
a = spark.range(9).repartition(2 if isinstance(spark, SparkSession) else 8) # 2
old = SQLContext(spark.sparkContext)
b = spark.range(9).repartition(2 if isinstance(old, SparkSession) else 8) # 2–8`));

  it("follow a script's test for a predefined name", () =>
    checkPython(`from pyspark.sql import SparkSession
try:
  spark
except NameError:
  spark = SparkSession.builder.master("local[2]").getOrCreate()
a = spark.range(9) # 2`));

  it("forget what a test patches", () =>
    checkPython(
      `import os, settings, pyspark
from unittest import mock
sc = pyspark.SparkContext("local[3]")
def test_by_name(mocker):
  mocker.patch("settings.SLICES", 5)
  a = sc.parallelize([1], settings.SLICES) # ?
def test_code():
  with mock.patch.object(settings, "slices", return_value=7):
    b = sc.parallelize([1], settings.slices()) # ?
def test_variable(monkeypatch):
  os.environ["SLICES"] = "2"
  monkeypatch.setenv("SLICES", "5")
  c = sc.parallelize([1], int(os.environ["SLICES"])) # 5
def test_unpatched():
  d = sc.parallelize([1], settings.SLICES + settings.slices()) # 6`,
      { name: "test_job.py", files: { "settings.py": "SLICES = 2\ndef slices():\n  return 4" } },
    ));

  it("set a unittest class up before its tests", () =>
    checkPython(`import unittest
from pyspark import SparkContext
class Test(unittest.TestCase):
  @classmethod
  def setUpClass(cls):
    cls.sc = SparkContext("local[3]")
  def test_it(self):
    self.assertEqual(1, 1)
    a = self.sc.parallelize([1]) # 3
if __name__ == "__main__":
  unittest.main()`));

  it("leave a file without Spark unparsed", async () => {
    const { analysis } = await predict(
      "import pandas\ndf = pandas.read_csv('a').groupby('b').count()\nprint(df)",
      { name: "job.py" },
    );
    assert.deepEqual([analysis.datasets, analysis.entryPoints, analysis.problems], [[], [], []]);
  });
});
