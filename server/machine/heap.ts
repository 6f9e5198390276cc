import { unknown, type Maybe, type Reason } from "../../shared/engine/reason";

/** Why two states have to be joined. */
export interface Doubt {
  readonly reason: Reason;
  /** True for a loop of unknown length, false for a choice that is made once. */
  readonly repeats: boolean;
  /** Native objects with a lower `serial` were there before the doubt arose. */
  readonly since?: number;
}

export interface CellRules<T> {
  /** Must return `first` itself when `second` adds nothing, which is how a loop is seen to settle. */
  join(first: T, second: T, doubt: Doubt): T;
  /** The content once anything may have been written. Joining into it must change nothing. */
  forget(content: T, reason: Reason): T;
  /** Needed only for content that is changed in place through `edit`. */
  copy?(content: T): T;
  /** It is one of the job's own variables. */
  readonly isVariable?: boolean;
}

/** For content that is either one value or unknown. */
export function maybeRules<T>(): CellRules<Maybe<T>> {
  return {
    join: (first, second, { reason }) =>
      first.kind === "unknown" || (second.kind === "known" && first.value === second.value)
        ? first
        : unknown(reason),
    forget: (content, reason) => (content.kind === "unknown" ? content : unknown(reason)),
  };
}

/** One piece of mutable state. Only the heap writes it. */
export interface Cell<T> {
  readonly content: T;
}

class StoredCell<T = unknown> implements Cell<T> {
  /** It belongs to a top-level object, so that all tasks of a process share it. */
  isStatic = false;
  /** Code that is no longer followed may write it. */
  isExposed = false;
  /** How often its content has been changed in place. */
  edits = 0;
  /** The snapshots and the tallies that were taken up to these times have it already. */
  savedAt = -1;
  talliedAt = -1;

  constructor(
    public stored: T,
    readonly rules: CellRules<T>,
    public born: number,
    /** Its place in the order in which cells were made. */
    public serial: number,
    private readonly usage: Usage,
  ) {}

  get content(): T {
    this.use();
    return this.stored;
  }

  use(): void {
    const { usage } = this;
    if (this.serial < usage.olderThan) usage.older?.add(this);
    if (this.isStatic) usage.statics++;
    if (usage.variables && this.rules.isVariable && !usage.variables.has(this))
      usage.variables.set(this, this.stored);
  }
}

interface Usage {
  /** While they are asked for: the cells with a serial below `olderThan` that have been read or written. */
  older: Set<StoredCell> | undefined;
  olderThan: number;
  /** How often a static cell has been. */
  statics: number;
  /** While they are asked for: the variables that have been, each with what it first held. */
  variables: Map<StoredCell, unknown> | undefined;
}

/** The state that one run of some code depended on, or changed. */
export interface Footprint {
  readonly isEmpty: boolean;
  /** Whether those cells still hold what the run left in them. */
  isAsLeft(): boolean;
}

/** The heap at one moment, filled in lazily as cells are overwritten. */
export interface Snapshot {
  readonly taken: number;
  saved: Map<StoredCell, unknown>;
}

/** Most snapshots see no write, and share this map until they do. */
const NOTHING_SAVED = new Map<StoredCell, unknown>();

/** All mutable state of an evaluation, so that both sides of an unknown branch can be run and joined. */
export class Heap {
  /** Grows with every write. */
  writes = 0;
  /** Grows with every write of something new. */
  changes = 0;
  private made = 0;
  private readonly usage: Usage = { older: undefined, olderThan: 0, statics: 0, variables: undefined };
  private readonly statics: StoredCell[] = [];
  /** The exposed cells that may hold something known. */
  private readonly unswept = new Set<StoredCell>();
  private clock = 0;
  private readonly snapshots: Snapshot[] = [];
  /** Those of them that also note a write of what a cell holds already. */
  private readonly tallies: Snapshot[] = [];
  private newborn: StoredCell[] | undefined;
  /** The serial of the first of them. */
  private backdatingSince = 0;

  /** Grows whenever the state of a top-level object, or of the process, is read or written. */
  get staticUses(): number {
    return this.usage.statics;
  }

  get isBackdating(): boolean {
    return this.newborn !== undefined;
  }

  get now(): number {
    return this.clock;
  }

  cell<T>(content: T, rules: CellRules<T>): Cell<T> {
    const cell = new StoredCell(content, rules, this.clock, this.made++, this.usage);
    this.newborn?.push(cell);
    return cell;
  }

  /** A cell that counts as made along with another, as a variable does with its scope. */
  cellBeside<T>(sibling: Cell<unknown>, content: T, rules: CellRules<T>): Cell<T> {
    const { born, serial, isExposed } = sibling as StoredCell;
    const cell = new StoredCell(content, rules, born, serial, this.usage);
    if (isExposed) this.exposeCell(cell);
    if (serial >= this.backdatingSince) this.newborn?.push(cell);
    return cell;
  }

  /** Runs a lazy initialiser. Its cells outlive the branch that forced it, so they count as made at `time`. */
  backdated<T>(time: number, initialise: () => T, isStatic = false): T {
    const [outer, since] = [this.newborn, this.backdatingSince];
    const cells: StoredCell[] = (this.newborn = []);
    this.backdatingSince = this.made;
    try {
      return initialise();
    } finally {
      [this.newborn, this.backdatingSince] = [outer, since];
      for (const cell of cells) {
        cell.born = time;
        cell.isStatic = isStatic;
        cell.serial = cell.savedAt = cell.talliedAt = -1;
        if (!isStatic) continue;
        this.statics.push(cell);
        this.exposeCell(cell);
      }
    }
  }

  write<T>(cell: Cell<T>, content: T): void {
    const stored = cell as StoredCell<T>;
    const isNew = stored.stored !== content;
    this.preserve(stored, isNew);
    if (isNew) this.changes++;
    if (isNew && stored.isExposed) this.unswept.add(stored);
    stored.stored = content;
  }

  /** Gives a cell the content that it is to have had from the start, so that no branch undoes it. */
  initialise<T>(cell: Cell<T>, content: T): void {
    const stored = cell as StoredCell<T>;
    if (stored.isExposed) this.unswept.add(stored);
    stored.stored = content;
  }

  /** Runs code, and gives a test of whether an older variable that it used holds something else by now. */
  watchingVariables(run: () => void): () => boolean {
    const { usage, made } = this;
    const outer = usage.variables;
    const used = (usage.variables = new Map<StoredCell, unknown>());
    try {
      run();
    } finally {
      usage.variables = outer;
      for (const [cell, content] of used) if (outer && !outer.has(cell)) outer.set(cell, content);
    }
    const older = [...used].filter(([cell]) => cell.serial < made);
    return () => older.some(([cell, content]) => cell.stored !== content);
  }

  /** Runs code, and tells which of the cells that were there before it read or wrote. */
  footprintOf(run: () => void): Footprint {
    const { usage } = this;
    const { older, olderThan } = usage;
    const used = (usage.older = new Set<StoredCell>());
    usage.olderThan = this.made;
    try {
      run();
    } finally {
      [usage.older, usage.olderThan] = [older, olderThan];
      for (const cell of used) if (cell.serial < olderThan) older?.add(cell);
    }
    const left = [...used].map((cell) => ({ cell, content: cell.stored, edits: cell.edits }));
    return {
      isEmpty: used.size === 0,
      isAsLeft: () =>
        left.every(({ cell, content, edits }) => cell.content === content && cell.edits === edits),
    };
  }

  /** The cell's content, safe to change in place. */
  edit<T>(cell: Cell<T>): T {
    const stored = cell as StoredCell<T>;
    this.changes++;
    stored.edits++;
    if (stored.isExposed) this.unswept.add(stored);
    if (this.preserve(stored, true)) stored.stored = copyOf(stored, stored.stored);
    return stored.content;
  }

  forget<T>(cell: Cell<T>, reason: Reason): void {
    this.write(cell, (cell as StoredCell<T>).rules.forget(cell.content, reason));
  }

  forgetStatics(reason: Reason, which: "all" | "variables"): void {
    for (const cell of [...this.statics])
      if (which === "all" || cell.rules.isVariable) this.forget(cell, reason);
  }

  /** Runs code, and has `forgetExposed` cover the cells that it writes. */
  exposing(run: () => void): void {
    const before = this.tally();
    try {
      run();
    } finally {
      for (const cell of before.saved.keys()) this.exposeCell(cell);
      this.release(before);
    }
  }

  /** Forgets the static and the exposed cells, at a cost that follows the writes since the last time. */
  forgetExposed(reason: Reason): void {
    for (const cell of this.unswept) {
      // Forgetting a variable hands over what it held, which may lead back here.
      this.unswept.delete(cell);
      this.forget(cell, reason);
      this.unswept.delete(cell);
    }
  }

  /** The cells that have been written since the snapshot, each with what it holds now. */
  writtenSince(snapshot: Snapshot): Map<Cell<unknown>, unknown> {
    return new Map([...snapshot.saved.keys()].map((cell) => [cell, cell.stored]));
  }

  /** The variables that have been written since the snapshot. */
  assignedSince(snapshot: Snapshot): Cell<unknown>[] {
    return [...snapshot.saved.keys()].filter((cell) => cell.rules.isVariable);
  }

  forgetAssigned(snapshot: Snapshot, reason: Reason): void {
    if (snapshot.saved.size === 0) return;
    for (const cell of this.assignedSince(snapshot)) this.forget(cell, reason);
  }

  /** Runs code that the job runs at another time, and forgets the variables and collections that it changes. */
  outOfTurn<T>(reason: Reason, run: () => T): T {
    const before = this.tally();
    try {
      return run();
    } finally {
      this.release(before);
      for (const cell of before.saved.keys())
        if (cell.rules.isVariable ?? cell.rules.copy) this.forget(cell, reason);
    }
  }

  /** Must be given back to `release`. */
  snapshot(): Snapshot {
    const snapshot = { taken: ++this.clock, saved: NOTHING_SAVED };
    this.snapshots.push(snapshot);
    return snapshot;
  }

  /** A snapshot for asking what has been written. */
  tally(): Snapshot {
    const snapshot = this.snapshot();
    this.tallies.push(snapshot);
    return snapshot;
  }

  release(snapshot: Snapshot): void {
    remove(this.tallies, snapshot);
    remove(this.snapshots, snapshot);
  }

  restore(snapshot: Snapshot): void {
    snapshot.saved.forEach((content, cell) => this.write(cell, copyOf(cell, content)));
  }

  /** Undoes what a task did to its own copy of the driver's state: the cells that `isCopied` picks. */
  restoreCopies(snapshot: Snapshot, isCopied: (born: number, isStatic: boolean) => boolean): void {
    for (const [cell, content] of snapshot.saved) {
      if (isCopied(cell.born, cell.isStatic)) this.write(cell, content);
    }
  }

  /** Makes the heap stand for "as now, or as in the snapshot". Returns the cells that the snapshot did not cover. */
  join(snapshot: Snapshot, doubt: Doubt): Cell<unknown>[] {
    const widened: Cell<unknown>[] = [];
    for (const [cell, earlier] of snapshot.saved) {
      const joined = cell.content === earlier ? earlier : cell.rules.join(earlier, cell.content, doubt);
      if (joined !== earlier) widened.push(cell);
      this.write(cell, copyOf(cell, joined));
    }
    return widened;
  }

  /** Makes the snapshot stand for "as then, or as now", and leaves the heap as it is. */
  absorb(snapshot: Snapshot, doubt: Doubt): void {
    for (const [cell, earlier] of snapshot.saved) {
      if (cell.content === earlier) continue;
      snapshot.saved.set(cell, cell.rules.join(earlier, copyOf(cell, cell.content), doubt));
    }
  }

  private exposeCell(cell: StoredCell): void {
    if (!cell.isExposed) this.unswept.add(cell);
    cell.isExposed = true;
  }

  private preserve(cell: StoredCell, isNew: boolean): boolean {
    const snapshots = isNew ? this.snapshots : this.tallies;
    const since = Math.max(cell.born, isNew ? cell.savedAt : cell.talliedAt);
    let preserved = false;
    this.writes++;
    cell.use();
    for (let index = snapshots.length - 1; index >= 0; index--) {
      const snapshot = snapshots[index] as Snapshot;
      if (snapshot.taken <= since) break;
      if (snapshot.saved === NOTHING_SAVED) snapshot.saved = new Map();
      else if (snapshot.saved.has(cell)) continue;
      snapshot.saved.set(cell, cell.stored);
      preserved = true;
    }
    cell.talliedAt = this.clock;
    if (isNew) cell.savedAt = this.clock;
    return preserved;
  }
}

/** The list is in the order of taking, and the one to go is nearly always the last. */
function remove(snapshots: Snapshot[], snapshot: Snapshot): void {
  let index = snapshots.length - 1;
  while (index >= 0 && (snapshots[index] as Snapshot).taken > snapshot.taken) index--;
  if (index < 0 || snapshots[index] !== snapshot) return;
  if (index === snapshots.length - 1) snapshots.pop();
  else snapshots.splice(index, 1);
}

function copyOf<T>(cell: StoredCell<T>, content: T): T {
  return cell.rules.copy ? cell.rules.copy(content) : content;
}
