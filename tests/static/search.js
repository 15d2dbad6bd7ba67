import assert from "node:assert/strict";
import test from "node:test";
import { begins, matcherFor } from "../../app/static/js/core/search.js";
import { findCommands } from "../../app/static/js/features/commands/search.js";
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

test("a generation is found after any words for going to it", () => {
  const table = {
    world: { name: "Rule" },
    goto: { name: "Go to generation", words: "跳到某一代" },
  };
  for (const typed of ["100", "go to 100", "跳到100", "跳到第100代", "跳到第 100 代", "第100代"])
    assert.equal(findCommands(table, typed)[0].query, "100", typed);
  assert.equal(findCommands(table, "go to - 5")[0].query, "- 5");
  assert.deepEqual(findCommands(table, "跳到100万"), []);
});
