import assert from "node:assert/strict";
import test from "node:test";
import { regionFor } from "../../app/static/js/core/locale.js";
import { parseDecimal, parseGeneration, parseWhole } from "../../app/static/js/core/numbers.js";

const REGIONS = "en en-IN en-ZA es es-MX fr fr-CH de de-AT de-CH zh ar ar-EG ar-MA".split(" ");

test("whatever a region writes is read back", () => {
  for (const locale of REGIONS) {
    for (const useGrouping of [true, false]) {
      const { format } = new Intl.NumberFormat(locale, { useGrouping });
      for (const number of [0, 7, -120, 1000, 12345, 1234567, 0.125, -1.5, 1.125, 1234567.5])
        assert.equal(parseDecimal(format(number), locale), number, `${locale} ${format(number)}`);
      for (const number of [0n, -1000n, 100000n, 2n ** 60n])
        assert.equal(parseWhole(format(number), locale), number, `${locale} ${format(number)}`);
    }
  }
});

test("what people type is read as they mean it, or not at all", () => {
  for (const [locale, cases] of Object.entries({
    en: {
      "1,000": 1000,
      "1.000": 1,
      "1 000": 1000,
      ".5": 0.5,
      "1,5": null,
      "1,00": null,
      "1 2": null,
      "": null,
    },
    de: {
      "1.000": 1000,
      "1,5": 1.5,
      1.5: 1.5,
      0.125: 0.125,
      "1.000,5": 1000.5,
      "1,000.5": null,
      "1.00.0": null,
    },
    fr: { "1 000": 1000, "1\u202f000,5": 1000.5, "1.000": null, "−2,5": -2.5 },
    "de-CH": { "1'000.5": 1000.5, "1’000": 1000, "1,000": null },
    "es-MX": { "1,000": 1000, 1.5: 1.5 },
    ar: { "١٢٣": 123, "١٬٠٠٠": 1000, "١٫٥": 1.5, "۴۵": 45 },
    zh: { "１２３": 123, "１，０００": 1000, "－１。５": -1.5, "2²": null },
  }))
    for (const [typed, number] of Object.entries(cases))
      assert.equal(parseDecimal(typed, locale), number, `${locale} ${typed}`);
});

test("a whole number may be a power, but has no decimals", () => {
  for (const [locale, typed, number] of [
    ["en", "1.5e3", 1500n],
    ["de", "1,5e3", 1500n],
    ["ar", "-٢^١٠", -1024n],
    ["en", "1.000", null],
    ["de", "1,000", null],
    ["en", "1.55e1", null],
    ["en", "e5", null],
  ])
    assert.equal(parseWhole(typed, locale), number, `${locale} ${typed}`);
  assert.deepEqual(
    ["5", "+5", "－５"].map((typed) => parseGeneration(typed, 100n)),
    [5n, 105n, 95n],
  );
});

test("the browser's region counts only if it shares the language", () => {
  assert.equal(regionFor("es", ["en-US", "es", "es-MX"]), "es-MX");
  assert.equal(regionFor("zh-Hans", ["zh-CN"]), "zh-CN");
  assert.equal(regionFor("de", ["fr-CH", "de-@"]), "de");
});
