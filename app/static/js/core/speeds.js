import { t } from "./words.js";

/** The server spells a speed in English, as "c/4 diagonal", since programs read it too. */
export function speedInWords(spelt = "") {
  const [speed, course] = spelt.split(" ");
  if (course === "orthogonal") return t("{speed} orthogonal", { speed });
  if (course === "diagonal") return t("{speed} diagonal", { speed });
  return course === "oblique" ? t("{speed} oblique", { speed }) : spelt;
}
