import { exactly } from "../../../shared/engine/data/amount";
import type { DataType } from "../../../shared/engine/data/types";
import { behaves } from "../../../shared/engine/frames/conf/settings";
import {
  constant,
  named,
  newAttribute,
  openReason,
  restAttribute,
  type Attribute,
} from "../../../shared/engine/frames/logical/expression";
import { aggregateOf, opaque } from "../../../shared/engine/frames/logical/expression-walks";
import { leaf, plan, type Plan } from "../../../shared/engine/frames/logical/plan";
import { isNumber, TYPES } from "../../../shared/engine/frames/values/data-types";
import { giveUp } from "../../../shared/engine/reason";
import { asString } from "../../machine/expecting";
import type { Invocation } from "../../machine/runtime";
import type { Value } from "../../machine/value";
import { dialectOf } from "../state";
import type { FrameValue } from "./frame-value";
import { runAside } from "./running";

const MOMENTS = ["count", "mean", "stddev", "min"];
const DESCRIBED = [...MOMENTS, "max"];
const SUMMARISED = [...MOMENTS, "25%", "50%", "75%", "max"];
const BY_STATISTIC: DataType = { kind: "map", key: TYPES.string, value: TYPES.string };

/** `StatFunctions.summary`: one aggregate over all rows, turned into a row for each statistic. */
export function summaryOf(self: FrameValue, args: readonly Value[], call: Invocation): Value {
  return self.derive(() => {
    const names = args
      .flatMap((each) => (typeof each === "string" ? each : dialectOf(call.runtime).itemsOf(each)))
      .map(asString);
    const [statistics, chosen] =
      call.name === "describe" ? [DESCRIBED, names] : [names.length > 0 ? names : SUMMARISED, []];
    const { output } = self.plan;
    const selected = [
      ...chosen.flatMap((each) => output.filter(({ name }) => each.toLowerCase() === name.toLowerCase())),
      ...output.filter(({ rest }) => rest ?? chosen.length === 0),
    ];
    const columns = selected.filter(
      ({ type }) => isNumber(type) || type.kind === "string" || type.kind === "unknown",
    );
    if (columns.length === 0)
      giveUp({ text: `${call.name} without numbers or texts is not modelled`, label: "not modelled" });
    const maps = columns.map((column) =>
      named(column.name, aggregateOf(call.name, column, column.rest ? TYPES.unknown : BY_STATISTIC)),
    );
    const aggregate: Plan = plan({ kind: "aggregate", child: self.plan, keys: [], columns: maps });
    const open = openReason(columns);
    const summary = newAttribute("summary", TYPES.string);
    const results = columns.map(({ name, rest }) =>
      rest && open ? restAttribute(open) : newAttribute(name, TYPES.string),
    );
    if (!behaves(self.session.setting, "summariesAreQueries")) {
      runAside(
        self.derive(() => aggregate, call),
        call,
      );
      return leaf({ kind: "local", rowCount: exactly(statistics.length) }, [summary, ...results]);
    }
    const list = opaque(
      "array",
      statistics.map((name) => constant(name, TYPES.string)),
      { kind: "array", element: TYPES.string },
    );
    const generator = {
      ...opaque("explode", [{ ...list, nullable: false }], TYPES.string),
      role: "generator",
    } as const;
    return plan({
      kind: "project",
      child: plan({ kind: "generate", child: aggregate, generator, generated: [summary] }),
      columns: [
        { attribute: summary, value: summary },
        ...maps.map((map, index) => ({
          attribute: results[index] as Attribute,
          value: opaque(call.name, [map.attribute, summary], TYPES.string),
        })),
      ],
    });
  }, call);
}
