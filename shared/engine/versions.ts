/** Whether a Spark version behaves in this way. A version without a patch number stands for its last patch. */
export function has(sparkVersion: string, behaviour: Behaviour): boolean {
  if (asked.version !== sparkVersion) asked = { version: sparkVersion, answers: new Map() };
  const { answers } = asked;
  if (!answers.has(behaviour))
    answers.set(behaviour, rank(sparkVersion, LAST_PATCH) >= rank(SINCE[behaviour], 0));
  return answers.get(behaviour) === true;
}

/** The planner asks at every node, and nearly always about the same version. */
let asked = { version: "", answers: new Map<Behaviour, boolean>() };

export type Behaviour = keyof typeof SINCE;

/** The first Spark release with each behaviour. Hadoop's are dated by the Spark download that bundles it. */
const SINCE = {
  // Masters
  kubernetesMaster: "2.3",
  noYarnModeInMaster: "3.0",
  noMesosMaster: "4.0",

  // Hadoop inputs
  ignoreEmptySplitsSetting: "2.3",
  ignoreEmptySplitsByDefault: "3.2",
  ignoreMissingFilesSetting: "2.4",
  binaryFilesReadsMinPartitions: "2.4",
  zstandardCodec: "3.1",
  wideSyncInterval: "3.1",
  ignoreSubfoldersSetting: "3.1",
  localBlockSizeIsCached: "3.2",

  // RDD transformations and actions
  takeEstimatesFromRemainder: "2.3",
  rangePartitionsCappedBySample: "2.3",
  smallPartitionerIsPassedOver: "2.3",
  partitionerWinsTieWithDefault: "3.0",
  unionDropsEmptyRdds: "2.4",
  distinctReusesPartitioner: "3.0",
  sortWithinPartitionsSkipsShuffle: "3.2",
  repartitionScramblesSeed: "2.3",
  repartitionUsesXorShift: "3.4",
  xorShiftHashesSeedAlone: "3.0",
  takeInitialPartitionsSetting: "3.4",

  // DataFrame scans
  wholeFileOptions: "2.2",
  wholeTextOption: "2.3",
  copyingFilesAreHidden: "2.2",
  scansDropEmptyFiles: "3.0",
  fileLookupOptions: "3.0",
  minPartitionNumSetting: "3.1",
  autoBucketedScan: "3.1",
  leafParallelismSetting: "3.2",
  maxPartitionNumSetting: "3.5",
  xmlSource: "4.0",

  // Reading data
  footerNamesIgnoreCase: "2.4",
  malformedFieldsSpareTheirRow: "3.0",
  multiLineCsvFindsLineEnds: "3.0",
  textTimesAreIso: "3.0",
  csvInfersDates: "3.4",
  // DataFrame analysis
  stringsCompareAsDates: "3.0",
  ansiByDefault: "4.0",
  partitioningHints: "2.4",
  joinStrategyHints: "3.0",
  rebalanceHint: "3.2",
  summariesAreQueries: "3.4",
  quantilesAreQueries: "4.1",
  ranksAreNeverNull: "3.2",
  commonTablesStandApart: "3.2",
  rangeFixesItsSlices: "3.2",
  // The optimiser
  localLimitsAreFolded: "2.3",
  localFiltersAreFolded: "2.4",
  nullConditionsAreFalse: "3.0",
  unionsDropEmptyInputs: "3.1",
  constantWindowKeysAreDropped: "4.0",
  subqueriesAreReused: "3.0",
  sortsInSubplansAreDropped: "3.0",
  semiJoinsArePushedDown: "3.0",
  floatingKeysAreNormalised: "3.0",
  dynamicPartitionPruning: "3.0",
  pinnedFoldersAreNotPruned: "3.3",
  disjunctionsArePushedDown: "3.1",
  randomFiltersPrune: "3.0",
  sizesAreFolded: "3.1",
  notInWithNullIsFalse: "3.3",
  constraintsPassCasts: "3.1",
  booleanEqualitiesAreDropped: "3.2",
  limitsPassProjections: "3.2",
  repeatedUnionInputsAreDropped: "3.2",
  distinctsAreRewrittenLate: "3.1",
  distinctConstantsAreRewritten: "3.5.2",
  orderedRangesAreSorted: "3.1",
  uselessLimitsAreDropped: "3.2",
  sortsUnderRepartitionsAreDropped: "3.1",
  constantRepartitionHasOnePartition: "3.1",
  redundantAggregatesAreDropped: "3.2",
  outerJoinsUnderAggregatesAreDropped: "3.2",
  emptySidesEndJoins: "3.2",
  distinctKeysAreTracked: "3.3",
  oneRowPlansAreSimplified: "3.3",
  randomTablesAreShuffled: "3.2",
  rootRepartitionSurvivesEmpty: "3.3.1",
  rootRepartitionOutlivesEmptyStages: "4.0",
  projectionsPassLimits: "3.4",
  projectionsPassOffsets: "4.1",
  localSortsKeepRanges: "3.3",
  redundantSortsAreDroppedLast: "4.0",
  writersSortInThePlan: "3.4",
  textFoldersMayKeepSorts: "4.0",
  oneRowPlansAreMerged: "4.2",
  uniqueKeysBoundJoinSize: "3.4",
  randComparisonsAreFolded: "3.4",
  rankLimitsAreInferred: "3.5",
  shuffleHintsMayStopPushdown: "4.0",
  neutralOperandsAreDropped: "4.0",
  nullSafeJoinsAreRecognised: "4.0",
  constantsPropagateIntoComparisons: "4.0",
  notInWithoutNullsIsPlain: "4.2",
  heldRowsPrunePartitions: "4.3",
  checkpointsKeepStatistics: "3.4",
  // Physical plans
  emptyLocalTableHasNoPartitions: "3.0",
  emptyRangeHasNoPartitions: "2.2",
  rangeIsPartitionedById: "2.4",
  partitioningFollowsAliases: "3.0",
  constantsAreNoJoinKeys: "3.0",
  reorderingProjectsAreDropped: "3.1",
  oneWayRepartitionIsSingle: "3.1",
  coalesceToOneNeverGivesNone: "2.3",
  unmatchedRowsAreOnePartition: "3.4",
  nestedLoopsKeepPartitioning: "3.2",
  joinsPreferUnshuffledSides: "3.0",
  shuffleSpecs: "3.3",
  runtimeFilters: "3.4",
  singlePartitionJoinsAreCapped: "4.0",
  unionKeepsPartitioning: "4.1",
  // Adaptive execution
  adaptiveExecution: "3.0",
  adaptiveByDefault: "3.2",
  minimumPartitionSize: "3.2",
  stagesCoalesceApart: "3.5",
  cachedPlansAdapt: "3.5",
  cachedPlansKeepTheirCount: "3.5.1",
  cachedPlansAlwaysAdapt: "4.0",
  // The values in rows
  datesFollowJavaTime: "3.0",
  nestedValuesPrintInBraces: "3.1",
  spreadOfOneValueIsNull: "3.1",
  zerosHashAlike: "3.2",
  showEscapesLineEnds: "3.2",
  showPrintsNullInCapitals: "3.5",
  // PySpark
  pythonBuildersAreFresh: "3.4",
  pythonUsesArrow: "4.2",
  // Sessions and tables
  isEmptyTakesOneRow: "3.0",
  isEmptyGathersRows: "4.0",
  cachesSeeThroughSelects: "4.1",
  resetKeepsInitialSettings: "3.1",
  tableLocationsAreInTheirDatabase: "3.0",
  replacedViewsAreUncached: "3.1",
  orcTablesAreConverted: "2.4",
  kafkaBatchesAreSplit: "3.0",
  bundlesHive2: "3.0",
  tablesDefaultToParquet: "4.0",
  // Delta Lake and Iceberg, dated by the first Spark for which every release of theirs has the behaviour
  deltaSkipsData: "3.3",
  deltaSplitsFilesWithDeletes: "3.5",
  icebergPlansAsModelled: "3.5",
} as const;

const LAST_PATCH = 99;

function rank(version: string, missingPart: number): number {
  const [major = 0, minor = missingPart, patch = missingPart] = version.match(/\d+/g)?.map(Number) ?? [];
  return major * 10_000 + minor * 100 + patch;
}
