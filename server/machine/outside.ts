import { attachment } from "../../shared/engine/attachments";
import type { Reason } from "../../shared/engine/reason";
import { isBoxed } from "./expecting";
import type { Cell, Footprint, Heap } from "./heap";
import type { FunctionValue, Unknown, Value } from "./value";

/**
 * Code that we cannot see into. What it was given or gave shares one `Reason`, so the reason also
 * stands for the code, and for all that it may still hold when it is next called.
 */
export class Party {
  /** `data` is a value that is merely not known, and `harmless` a library that changes no settings. */
  kind: "data" | "harmless" | "library" = "data";
  /** The member that gave it, which by itself changes nothing. */
  entrance: string | undefined = undefined;
  /** The heap's `changes` when its functions last ran. They have nothing to add until that grows. */
  ranAt: number | undefined = undefined;
  /** The same for the last time that it could change what it holds. */
  changedAt: number | undefined = undefined;
  /** What has joined `held` and `linked` since all of them were last exposed. */
  unexposed: ((Value & object) | Reason)[] = [];
  /** Its holdings are being gone through. */
  isReached = false;
  // Most parties never hold anything, so their sets are made when they are first asked for.
  private values: Set<Value> | undefined = undefined;
  private paths: Set<string> | undefined = undefined;
  private others: Set<Party> | undefined = undefined;

  /** `serial` is its place in the order in which parties were made. */
  constructor(
    readonly reason: Reason,
    readonly serial: number,
  ) {}

  /** What it may change or run again. */
  get held(): Set<Value> {
    return (this.values ??= new Set());
  }

  /** The files that it holds paths of. One path of each will do. */
  get locations(): Set<string> {
    return (this.paths ??= new Set());
  }

  /** The parties of the unknown values that it holds. */
  get linked(): ReadonlySet<Party> {
    return this.others ?? NO_PARTIES;
  }

  get holdsAnything(): boolean {
    return (this.values?.size ?? 0) + (this.others?.size ?? 0) > 0;
  }

  link(other: Party): void {
    (this.others ??= new Set()).add(other);
  }

  unlink(other: Party): void {
    this.others?.delete(other);
  }

  release(value: Value): void {
    this.values?.delete(value);
  }

  /** From now on it stands for the same code as another. */
  follow(other: Party): void {
    this.kind = other.kind;
    this.values = other.held;
    this.unexposed = other.unexposed;
  }
}

const NO_PARTIES: ReadonlySet<Party> = new Set();

/** What the first run of a function by outside code showed. */
export interface Trace {
  readonly steps: number;
  replays: number;
  /** The cells that it writes, each with what it held afterwards. */
  readonly written: Map<Cell<unknown>, unknown>;
}

/** What outside code has done with one of the job's functions. */
interface History {
  readonly outside: Outside;
  trace?: Trace;
  /** It stood for any number of runs. */
  lastRun?: { readonly reason: Reason; readonly footprint: Footprint };
}

const histories = attachment<FunctionValue, History>();

export class Outside {
  /** What a library was given and may run at any later time, as a listener or a task for a thread. */
  readonly callbacks = new Map<FunctionValue, Reason>();
  /** As `Party.ranAt`, for the callbacks. */
  wokenAt = -1;
  /** Cells with objects that any code can ask for, such as the live session. */
  readonly globals: Cell<Value>[] = [];
  /** Set while held functions run again. What they hand over anew is held from their first run. */
  isReplaying = false;
  /** The heap's `writes` that handing values over has made so far. */
  writes = 0;
  /** Set once some of the job's own code has been left out. From then on a held value is gone through only once. */
  hasLostTrack = false;
  /** The values and variables that have been. */
  readonly exposed = new WeakSet<object>();
  /** The steps that going through large holdings has taken until then. */
  reachingSteps = 0;
  private readonly parties = new Map<Reason, Party>();

  /** While `forgetting` runs: the number of parties at its start, and how to take back what those gain. */
  private trial: { readonly parties: number; readonly undo: (() => unknown)[] } | undefined = undefined;

  constructor(private readonly heap: Heap) {}

  /** Runs code that is undone afterwards. Outside code that was there before does not keep what this gives it. */
  forgetting(run: () => void): void {
    const { undo } = (this.trial = { parties: this.parties.size, undo: [] as (() => unknown)[] });
    try {
      run();
    } finally {
      this.trial = undefined;
      for (const step of undo.reverse()) step();
    }
  }

  callBack(callee: FunctionValue, reason: Reason): void {
    if (!this.callbacks.has(callee)) this.undoFor()?.push(() => this.callbacks.delete(callee));
    this.callbacks.set(callee, reason);
  }

  historyOf(callee: FunctionValue): History {
    let history = histories.get(callee);
    if (history?.outside !== this)
      histories.set(callee, (history = { outside: this, trace: undefined, lastRun: undefined }));
    return history;
  }

  partyOf(reason: Reason): Party {
    let party = this.parties.get(reason);
    if (!party) this.parties.set(reason, (party = new Party(reason, this.parties.size)));
    return party;
  }

  /** Notes that a value can be reached through an unknown one, and leaves it as it is for now. */
  hold(value: Value, reason: Reason, location?: string): void {
    if (this.isReplaying) return;
    if (typeof value !== "object" || value === null || value.kind === "unit" || isBoxed(value)) return;
    if (value.kind === "unknown") return this.link(value, reason);
    const party = this.partyOf(reason);
    if (location !== undefined) {
      if (party.locations.has(location)) return;
      party.locations.add(location);
      this.undoFor(party)?.push(() => party.locations.delete(location));
    }
    if (party.held.has(value)) return;
    party.held.add(value);
    this.noteGain(party, value, () => party.release(value));
  }

  /** Nothing is reached through a text or a number. */
  private link({ reason: other, fragments, bounds }: Unknown, reason: Reason): void {
    const party = other === reason || fragments || bounds ? undefined : this.parties.get(other);
    if (!party?.holdsAnything) return;
    const holder = this.partyOf(reason);
    if (holder.linked.has(party)) return;
    holder.link(party);
    this.noteGain(holder, other, () => holder.unlink(party));
  }

  private noteGain(party: Party, gain: Party["unexposed"][number], takeBack: () => void): void {
    party.ranAt = party.changedAt = undefined;
    party.unexposed.push(gain);
    this.undoFor(party)?.push(takeBack, () => party.unexposed.at(-1) === gain && party.unexposed.pop());
  }

  /** What a lazy initialiser hands over outlasts the code that forced it. */
  private undoFor(party?: Party): (() => unknown)[] | undefined {
    const { trial } = this;
    return !trial || this.heap.isBackdating || (party && party.serial >= trial.parties)
      ? undefined
      : trial.undo;
  }
}
