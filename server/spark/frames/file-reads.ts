import type { DataSource } from "../../../shared/engine/data/contents";
import type { Schema } from "../../../shared/engine/data/types";
import { declaredFiles } from "../../../shared/engine/files/input-files";
import { resolvePath } from "../../../shared/engine/files/path";
import { relationPlan, unknownPlan, type Plan } from "../../../shared/engine/frames/logical/plan";
import type { FrameStage } from "../../../shared/engine/frames/physical/stages";
import { type Relation, withoutBounds } from "../../../shared/engine/frames/scans/relation";
import { readBackStages, readStages } from "../../../shared/engine/frames/queries/read-jobs";
import { TEXT_SCHEMA, writtenRelation } from "../../../shared/engine/frames/queries/written";
import { shortFormat, splittingOf } from "../../../shared/engine/frames/scans/file-formats";
import type { FileIndex } from "../../../shared/engine/frames/scans/file-index";
import type { Splitting } from "../../../shared/engine/frames/scans/file-packing";
import { fileRelation, indexOf, type FileSource } from "../../../shared/engine/frames/scans/file-relation";
import { jdbcRelation, type Options } from "../../../shared/engine/frames/scans/jdbc";
import { kafkaRelation } from "../../../shared/engine/frames/scans/kafka";
import { sqlHadoopSettings } from "../../../shared/engine/hive/table-scan";
import { declaredFolder, unlessAppearing, unlessElsewhere } from "../../../shared/engine/rdd/file-reads";
import {
  attempt,
  barsBounds,
  describeOrigin,
  giveUp,
  known,
  need,
  type Maybe,
  type Reason,
} from "../../../shared/engine/reason";
import type { Invocation } from "../../machine/runtime";
import { stateOf } from "../state";
import { writtenAt } from "./folder-changes";
import type { SessionValue } from "./session";

/** A read by a data source, from the DataFrame API or from SQL. */
export interface SourceRead {
  readonly format: string;
  readonly paths: readonly Maybe<string>[];
  readonly option: Options;
  readonly options: DataSource["options"];
  readonly schema?: Schema;
}

/** They choose among the files of a folder, or decide which folders give columns. */
const LOOKUP_OPTIONS = [
  "pathglobfilter",
  "recursivefilelookup",
  "basepath",
  "modifiedbefore",
  "modifiedafter",
];

/** Only inside `analysed`. */
export function readPlan(session: SessionValue, read: SourceRead, call: Invocation): Plan {
  const { option } = read;
  const format = shortFormat(read.format);
  if (format === "jdbc") return relationPlan(jdbcRelation(option));
  if (format === "kafka") return relationPlan(kafkaRelation(option, session.setting));
  const asParquet = format === "hudi" && declaredPlan(session, call);
  if (asParquet) return asParquet;
  const { sparkVersion } = session.setting.context.environment;
  const splitting = need(splittingOf(read.format, option, sparkVersion.value));
  const scan = attempt(() => filesPlan(session, { ...read, format }, splitting, call));
  if (scan.kind === "known") return scan.value;
  if (barsBounds(scan.reason)) return unknownPlan(scan.reason);
  const stages = [{ source: "?", purpose: "listing and schema inference", tasks: scan, mayBeSeveral: true }];
  stateOf(call.runtime).noteReadJobs({ origin: call.origin(), stages });
  // Whatever the files are, Spark knows nothing of how their rows are spread.
  return unknownPlan(scan.reason, true);
}

/** Only inside `attempt`. */
function filesPlan(session: SessionValue, read: SourceRead, splitting: Splitting, call: Invocation): Plan {
  const { format, option, options, schema } = read;
  const { setting, owner } = session;
  const { environment } = setting.context;
  const stated = need(option("path"));
  const written = stated === undefined ? read.paths : [...read.paths, known(stated)];
  const name = written.map((each) => (each.kind === "known" ? each.value : "?")).join(", ");
  const hadoop = sqlHadoopSettings(owner.hadoop.settings, setting);
  const source = { format, options };
  const declared = declaredPlan(session, call, { name, source, schema, hadoop, splitting }, written[0]);
  if (declared) return declared;

  const state = stateOf(call.runtime);
  const patterns = written.map((path) =>
    need(resolvePath(need(path), environment.workingDirectory, { entries: hadoop.entries })),
  );
  const stale = patterns.map((each) => state.staleness(each)).find(Boolean);
  const output = stale && patterns.length === 1 ? writtenAt(patterns[0] ?? "", call) : undefined;
  if (stale && output && !output.table) {
    const whole = { ...writtenRelation(name, output, source, schema, hadoop), roots: patterns };
    const isPlain = LOOKUP_OPTIONS.every((each) => need(option(each)) === undefined);
    // Files that were there before may have other columns.
    const mayDiffer = !isPlain || (output.isAdded && !schema);
    const seen = mayDiffer ? { ...whole, schema: { ...whole.schema, open: stale } } : whole;
    const relation = isPlain ? seen : withoutBounds({ ...seen, partitionColumns: [] }, stale);
    return withSideJobs(relation, readBackStages({ name, source, schema }, output, relation, setting), call);
  }
  if (stale) giveUp(stale);
  const index = need(
    unlessElsewhere(
      unlessAppearing(
        attempt(() => indexOf(patterns, option, hadoop, setting)),
        state.unknownWrite,
      ),
      setting.context,
    ),
  );
  const files = { name, index, source, schema, hadoop };
  const relation = { ...fileRelation(files, splitting, setting), roots: patterns };
  return withSideJobs(relation, readStages(files, relation, setting), call);
}

function withSideJobs(relation: Relation, stages: readonly FrameStage[], call: Invocation): Plan {
  const state = stateOf(call.runtime);
  if (stages.length > 0) state.noteReadJobs({ origin: call.origin(), relation, stages });
  return relationPlan(relation);
}

const declaredListings = new WeakMap<object, FileIndex>();

const DECLARED: Reason = { text: "The input is declared by its size alone", label: "columns not known" };

/** An input whose size a comment declares is read like a folder of such files. Only inside `analysed`. */
export function declaredPlan(
  { owner, setting }: SessionValue,
  call: Invocation,
  read?: Omit<FileSource, "index"> & { splitting: Splitting },
  path: Maybe<string> = known("/"),
  declared = stateOf(call.runtime).host.declaredInput(call.site),
): Plan | undefined {
  if (!declared) return undefined;
  const folder = declaredFolder(path, owner.hadoop.settings, owner.context.environment.workingDirectory);
  const index = declaredListings.get(declared) ?? {
    folders: [
      { path: folder, values: [], files: need(declaredFiles(declared, folder)).groups[0]?.files ?? [] },
    ],
    partitionColumns: [],
  };
  declaredListings.set(declared, index);
  const { splitting, ...files } = read ?? {
    name: "the declared table",
    source: { format: "parquet" },
    hadoop: owner.hadoop.settings,
    splitting: "by-codec",
    schema: undefined,
  };
  const schema =
    files.schema ?? (files.source.format === "text" ? TEXT_SCHEMA : { fields: [], open: DECLARED });
  // Without its options no file is looked into, so one that has a declared file's name is not mistaken for it.
  const relation = fileRelation(
    { ...files, index, schema, source: { format: files.source.format, options: undefined } },
    splitting,
    setting,
  );
  return relationPlan({
    ...relation,
    scan(request) {
      const scan = relation.scan(request);
      return {
        ...scan,
        detail: [scan.detail, "declared"].filter(Boolean).join(" · "),
        assumptions: [`input declared on ${describeOrigin(declared.origin)}`],
      };
    },
  });
}
