/** Strings become text nodes, so nothing of the job's can turn into markup. */
export type Child = Node | string | false | undefined;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: readonly Child[]
): HTMLElementTagNameMap[Tag] {
  const created = document.createElement(tag);
  if (className) created.className = className;
  for (const child of children) if (child) created.append(child);
  return created;
}

export function button(className: string, onClick: () => void, ...children: Child[]): HTMLButtonElement {
  const created = element("button", className, ...children);
  created.addEventListener("click", onClick);
  return created;
}

export function svgElement(tag: "svg" | "path" | "rect", attributes: Attributes): SVGElement {
  return withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
}

type Attributes = Readonly<Record<string, string | number>>;

export function withAttributes<Target extends Element>(target: Target, attributes: Attributes): Target {
  for (const [name, value] of Object.entries(attributes)) target.setAttribute(name, String(value));
  return target;
}
