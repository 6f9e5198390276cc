import type { Layer, LayerContext } from "../layer";
import { childOf } from "../paths";

export function buildLayer(context: LayerContext): Layer {
  return { resourceFolders: [childOf(context.root, "src/main/resources")] };
}
