import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, browserSuite, screenshot } from '../browser/harness.mjs';
import { becomes } from '../support/waiting.mjs';

const suite = browserSuite('tests/markdown/math-fixture.js', { splitting: true });

const MARKS = ['overline', 'underline', 'cancel', 'bcancel', 'xcancel', 'sout'];
const TERMS = Array.from({ length: 16 }, (_, index) => `a_{${index}} x^{${index}}`).join(' + ');
const text = String.raw`Marks: ${MARKS.map((name) => `$\\${name}{AB}$`).join(' ')}

So $x^2 + \frac{1}{2}$ is small.

A sum, $${TERMS}$, and a fraction, $\frac{${TERMS}}{2}$, are long.

\begin{align}
a + b + c &= d \\
e &= f + g + h
\end{align}

More: $f'(x)$, $\vec{v}$, $\widehat{ABC}$, $\cancelto{0}{xy}$, $\sqrt{2}$, $\mathcal{L}$, $\boxed{7}$.

\begin{equation} \int_0^1 \left(\frac{x}{2}\right) dx = \begin{cases} 1 & x > 0 \\ 100 & \text{else} \end{cases} \end{equation}

$$${TERMS}$$`;

for (const place of ['page', 'element']) {
  test(`formulas are drawn in full, fit a phone and copy as TeX, in the ${place}`, async (t) => {
    const page = await suite.open(t);
    await page.setViewportSize({ width: 375, height: 900 });
    await page.evaluate(([place, text]) => show[place](text), [place, text]);
    await becomes(() => page.locator('math').count(), 19);
    await screenshot(page, `math-${place}`);

    const looks = await page.locator('menclose').evaluateAll((nodes) =>
      nodes.map((node) => {
        const style = getComputedStyle(node);
        return `${style.borderTopWidth} ${style.borderBottomWidth} ${style.backgroundImage}`;
      }),
    );
    assert.equal(new Set([...looks, '0px 0px none']).size, MARKS.length + 1, looks.join('\n'));

    const box = (locator) => locator.evaluate((node) => node.getBoundingClientRect().toJSON());
    const aligned = page.locator('.math-display').first();
    const [c, e] = await Promise.all(['c', 'e'].map((name) => box(aligned.locator(`mi:text-is("${name}")`))));
    assert.ok(Math.abs(c.right - e.right) < 2, `${c.right} and ${e.right}`);
    assert.deepEqual(await page.locator('.tml-eqn').allTextContents(), ['(1)', '(2)', '(3)']);

    const [sum, fraction] = await page.locator('p:has-text("A sum") .math').all();
    assert.ok((await box(sum.locator('msup').last())).right <= 375);
    assert.ok((await box(fraction)).right <= 375);
    await fraction.evaluate((node) => node.scrollBy(9999, 0));
    assert.ok((await box(fraction.locator('msup').last())).right <= 375);

    const copied = async () => {
      await page.keyboard.press('ControlOrMeta+c');
      return (await page.evaluate(() => navigator.clipboard.readText())).trim();
    };
    const sentence = page.locator('p:has-text("is small")');
    const { left, right, top, height } = await box(sentence);
    await page.mouse.move(left + 1, top + height / 2);
    await page.mouse.down();
    await page.mouse.move(right - 1, top + height / 2, { steps: 3 });
    await page.mouse.up();
    await screenshot(page, `math-${place}-selected`);
    await becomes(copied, String.raw`So $x^2 + \frac{1}{2}$ is small.`);
    await aligned.click();
    await becomes(copied, `$$${text.match(/\\begin\{align\}.*\\end\{align\}/s)[0]}$$`);
    await sum.locator('math').waitFor();
    await becomes(() => page.locator('.math[tabindex]').count(), 2);
    await assertAccessible(page);
  });
}
