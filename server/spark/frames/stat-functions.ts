import { aliased, applied, resolved, STAR, type Column } from "../../../shared/engine/frames/analyser/column";
import { where } from "../../../shared/engine/frames/analyser/rows";
import { select } from "../../../shared/engine/frames/analyser/select";
import { behaves } from "../../../shared/engine/frames/conf/settings";
import { constant, TRUE } from "../../../shared/engine/frames/logical/expression";
import { TYPES } from "../../../shared/engine/frames/values/data-types";
import { giveUp, known, type Reason } from "../../../shared/engine/reason";
import type { NativeObject } from "../../machine/native";
import type { Invocation } from "../../machine/runtime";
import type { Value } from "../../machine/value";
import { stateOf } from "../state";
import { columnsOf } from "./column";
import { resultOf } from "./frame-actions";
import { frameHelper, type FrameValue } from "./frame-value";
import { reportAction } from "./running";
import { countsByValue, someAggregate } from "./grouping";

const ON_THE_DRIVER: Reason = {
  text: "Before Spark 3.4 this collects its result on the driver, which is not modelled",
  label: "not modelled",
};

/** `DataFrameStatFunctions`. */
export function statFunctions(self: FrameValue): NativeObject {
  const areQueries = behaves(self.session.setting, "summariesAreQueries");
  const selecting = (columns: readonly Column[], call: Invocation): FrameValue =>
    self.derive(() => select(self.plan, columns, self.around), call);
  const inTree = (columns: readonly Column[], call: Invocation): Value => {
    reportAction(selecting(columns, call), { kind: "foreach", mergesInTree: true }, call);
    return resultOf(call);
  };
  const onTheDriver = (call: Invocation): FrameValue => {
    stateOf(call.runtime).noteQueryMayRun();
    return self.derive(() => giveUp(ON_THE_DRIVER), call);
  };
  return frameHelper(["org.apache.spark.sql.DataFrameStatFunctions"], {
    "sampleBy(col, fractions, seed)": (_, [column], call) =>
      self.derive(
        () => where(self.plan, applied("lambda", ...columnsOf([column], call), applied("rand")), self.around),
        call,
      ),
    "approxQuantile(col|cols, probabilities, relativeError)": (_, [names], call) => {
      const columns = columnsOf([names], call);
      if (!behaves(self.session.setting, "quantilesAreQueries")) return inTree(columns, call);
      // It groups by the column's position, which is as few keys as a constant gives.
      const keys = [resolved(TRUE)];
      const quantiles = self.derive(
        () => select(self.plan, [someAggregate(columns)], self.around, { keys }),
        call,
      );
      reportAction(quantiles, { kind: "collect" }, call);
      return resultOf(call);
    },
    "corr|cov(col1, col2, method?)": (_, names, call) => {
      const columns = columnsOf(names.slice(0, 2), call);
      if (!areQueries) return inTree(columns, call);
      reportAction(selecting([someAggregate(columns)], call), { kind: "take", rows: known(1) }, call);
      return resultOf(call);
    },
    "freqItems(cols, support?)": (_, [names], call) =>
      areQueries ? selecting([someAggregate(columnsOf([names], call))], call) : onTheDriver(call),
    "crosstab(col1, col2)": (_, names, call) => {
      if (!areQueries) return onTheDriver(call);
      const [rows = STAR, heads = STAR] = columnsOf(names, call).map((child) =>
        applied(
          "coalesce",
          { kind: "cast", child, type: TYPES.string },
          resolved(constant("null", TYPES.string)),
        ),
      );
      return countsByValue(
        self,
        aliased(rows, names.every((name) => typeof name === "string") ? names.join("_") : ""),
        heads,
        call,
      );
    },
  });
}
