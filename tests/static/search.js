import assert from "node:assert/strict";
import test from "node:test";
import { begins, matcherFor } from "../../app/static/js/core/search.js";
import { termsIn } from "../../app/static/js/features/library/terms.js";

test("a search forgives what keyboards make hard", () => {
  for (const [typed, name] of [
    ["regle", "Règle et taille"],
    ["grosse", "Größe"],
    ["noeud", "Nœud"],
    ["اعاده", "إعادة"],
    ["قاعدة", "القاعدة وحجم اللوحة"],
    ["القاعدة", "قاعدة"],
    ["ＧＩＦ", "gif"],
  ])
    assert.ok(matcherFor(typed, begins)(name), typed);
  assert.ok(matcherFor("规则")("更改规则和大小"));
  assert.ok(!matcherFor("regle")("Télécharger"));
});

test("a period is read in any digits", () => {
  for (const typed of ["p٣٠", "Ｐ３０", "Period 30"]) {
    const [{ fits }] = termsIn(typed).terms;
    assert.deepEqual(
      [30, 3].map((period) => fits({ period })),
      [true, false],
      typed,
    );
  }
});
