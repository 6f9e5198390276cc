import assert from "node:assert/strict";

/** Does in the workbench what a user would, and reads what they would see. */
export function userOf(page) {
  const plain = (text) => text.replace(/[\u00a0\u200a]/g, " ");
  const editor = page.locator(".editor-instance .monaco-editor").first();

  async function pick(keys, typed, expected) {
    const input = page.locator(".quick-input-box input");
    await until(async () => {
      await page.keyboard.press("Escape");
      await page.keyboard.press(keys);
      await input.fill(typed, { timeout: 3000 });
      await page
        .locator(".quick-input-list .monaco-list-row.focused", { hasText: expected })
        .waitFor({ timeout: 3000 });
    });
    await page.keyboard.press("Enter");
  }

  const user = {
    page,
    async open(name) {
      await page.locator(".monaco-workbench").waitFor();
      await pick("ControlOrMeta+P", name, name);
      await page.locator(".tab.active", { hasText: name }).waitFor();
    },
    /** Clicks into the editor until keys go there: a tab is active before its editor has the focus. */
    async focusEditor() {
      await until(async () => {
        // A locator's own click would scroll the lines out of place when it retries.
        const { x, y, width, height } = await editor.boundingBox();
        await page.mouse.click(x + width / 2, y + height / 2);
        assert.ok(await editor.evaluate((element) => element.contains(document.activeElement)));
      });
    },
    command: (title) => pick("F1", `>${title}`, title),
    /** The visible lines of the editor, with their inlay hints. */
    text: async () => plain((await editor.locator(".view-line").allInnerTexts()).join("\n")),
    sees: (expected, seconds) => until(async () => assert.match(await user.text(), expected), seconds),
    /** Where a word is on the line that holds `lineText`. */
    async pointAt(lineText, word) {
      const line = editor.locator(".view-line", { hasText: lineText }).first();
      const { x, y } = await line.evaluate((element, wanted) => {
        const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
        while (walker.nextNode() && !walker.currentNode.data.includes(wanted));
        const range = document.createRange();
        range.setStart(walker.currentNode, walker.currentNode.data.indexOf(wanted) + 2);
        return range.getBoundingClientRect().toJSON();
      }, word);
      await page.mouse.move(x - 1, y + 5);
      await page.mouse.move(x, y + 6);
      return { x, y: y + 6 };
    },
    async hover(lineText, word) {
      const shown = page.locator(".monaco-hover:visible", { hasText: "Spark" });
      await until(async () => {
        await page.mouse.move(0, 0);
        const pointed = await user.pointAt(lineText, word);
        await shown.locator(".monaco-tokenized-source").first().waitFor({ timeout: 3000 });
        // A lens that arrives meanwhile moves another line under the mouse.
        assert.deepEqual(await user.pointAt(lineText, word), pointed);
      });
      return shown;
    },
    async clickLens(title) {
      await editor.locator(".codelens-decoration a", { hasText: title }).first().click();
    },
    /** Opens the quick fixes on a line, and takes the one with this title. */
    async fix(lineText, word, title) {
      const item = page.locator(".action-widget .monaco-list-row", { hasText: title });
      await until(async () => {
        await page.keyboard.press("Escape");
        const { x, y } = await user.pointAt(lineText, word);
        await page.mouse.click(x, y);
        await page.keyboard.press("ControlOrMeta+.");
        await item.waitFor({ timeout: 3000 });
      });
      // The list takes no click until the mouse has moved over it.
      await item.hover({ force: true });
      await item.click();
    },
    /** Pastes into the input box that shows this text, and presses Enter. */
    async answer(question, text) {
      await page.locator(".quick-input-widget:visible", { hasText: question }).waitFor();
      await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
      const input = page.locator(".quick-input-box input");
      for (const keys of ["ControlOrMeta+A", "ControlOrMeta+V"]) await input.press(keys);
      // A browser pastes only once it has read the clipboard, which may be after the next key.
      const lastWord = text.trim().split(/\s/).at(-1);
      await page.waitForFunction(
        ([box, word]) => box.value.trimEnd().endsWith(word),
        [await input.elementHandle(), lastWord],
      );
      await input.press("Enter");
    },
    /** Presses a button of the dialog that shows this text. */
    decide: (question, button) =>
      page
        .locator(".monaco-dialog-box", { hasText: question })
        .getByRole("button", { name: button, exact: true })
        .click(),
    isTold: (text, seconds = 40) =>
      page.locator(".notification-toast", { hasText: text }).waitFor({ timeout: seconds * 1000 }),
    async pressInWalkthrough(step, button) {
      await user.command("Welcome: Open Walkthrough");
      await page.locator(".quick-input-list .monaco-list-row", { hasText: "Partition Lens" }).click();
      const shown = page.locator(".getting-started-step", { hasText: step });
      await until(async () => {
        await shown.locator(".step-title").click();
        await shown.locator(".monaco-button", { hasText: button }).click({ timeout: 3000 });
      });
    },
    closeTab: (title) => page.locator(".tab", { hasText: title }).click({ button: "middle" }),
    map: () => page.frameLocator("iframe.webview").frameLocator("#active-frame"),
    plain,
  };
  return user;
}

/** Tries until the check passes, and fails with its last error. */
export async function until(check, seconds = 40) {
  for (
    const deadline = Date.now() + seconds * 1000;
    ;
    await new Promise((resolve) => setTimeout(resolve, 200))
  ) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}
