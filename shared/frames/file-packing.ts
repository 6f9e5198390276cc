/** How a scan's files are cut and packed. */
export interface FilePacking {
  readonly maxSplitBytes: number;
}
