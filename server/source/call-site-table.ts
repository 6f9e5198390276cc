import { attachment } from "../../shared/engine/attachments";
import type { CallSite } from "./call-site";

interface CallSiteTable<File, Node> {
  readonly callSiteOf: (file: File, node: Node) => CallSite;
  /** The tree behind a site that `callSiteOf` gave. */
  readonly syntaxOf: (site: CallSite) => { readonly file: File; readonly node: Node };
}

/** Gives each node of a language's tree one call site, and leads back from it. */
export function callSiteTable<File, Node extends object>(
  language: string,
  describe: (file: File, node: Node) => CallSite,
): CallSiteTable<File, Node> {
  const sites = attachment<Node, CallSite>();
  const calls = attachment<CallSite, { file: File; node: Node }>();
  return {
    callSiteOf(file, node) {
      let site = sites.get(node);
      if (!site) {
        sites.set(node, (site = describe(file, node)));
        calls.set(site, { file, node });
      }
      return site;
    },
    syntaxOf(site) {
      const call = calls.get(site);
      if (!call) throw new Error(`${site.op} is not a call in ${language}'s tree`);
      return call;
    },
  };
}
