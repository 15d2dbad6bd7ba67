/** The search at the head of the atlas. Its address keeps the words and the filters. */
import { effect } from "../../core/value.js";
import { bind, draw } from "../page/dom.js";
import { onEveryPress } from "../page/presses.js";
import { hasPage } from "./finding.js";
import { requestIndex, Shelf } from "./shelf.js";

const { root = "" } = document.body.dataset;
const shelf = new Shelf(root, ({ id }) => ({ "&": { href: `${root}patterns/${id}` } }));
const wishes = Object.entries({ q: shelf.query, ...shelf.filters });

const asked = new URLSearchParams(location.search);
for (const [name, wish] of wishes) wish.set(asked.get(name) ?? "");
effect(() => {
  const pairs = wishes.filter(([, wish]) => wish.get()).map(([name, wish]) => [name, wish.get()]);
  const address = new URL(location.href);
  address.search = `${new URLSearchParams(pairs)}`;
  history.replaceState(null, "", address);
});

const { family, ...lists } = shelf.chosen.get();
draw("library-filters", { open: Object.values(lists).some(Boolean) });
bind("shelf-more", () => ({ hidden: !shelf.hasMore }));
onEveryPress("shelf-more", () => shelf.showMore());

const { patterns, titles } = await requestIndex(root);
shelf.stock.set({ patterns: patterns.filter(hasPage), titles });
draw("browse", { hidden: false });
