// Lemma 1: the difference of distances to two words, and whether it is convex in f.

export const HALF = 3;
const SAMPLES = 15;
const STOPS = [0.25, 0.5, 0.75];

export const DISTANCES = {
  dot: { title: "Dot product", of: (t, f) => -(t[0] * f[0] + t[1] * f[1]) },
  squared: { title: "Squared Euclidean", of: (t, f) => (t[0] - f[0]) ** 2 + (t[1] - f[1]) ** 2 },
  mahalanobis: {
    title: "Mahalanobis",
    note: "Here M = [[1.5, 0.6], [0.6, 0.6]].",
    of: (t, f) => 1.5 * (t[0] - f[0]) ** 2 + 1.2 * (t[0] - f[0]) * (t[1] - f[1]) + 0.6 * (t[1] - f[1]) ** 2,
  },
  l2: { title: "Plain", of: (t, f) => Math.sqrt((t[0] - f[0]) ** 2 + (t[1] - f[1]) ** 2) },
  l1: { title: "City-block", of: (t, f) => Math.abs(t[0] - f[0]) + Math.abs(t[1] - f[1]) },
  linf: { title: "Largest difference", of: (t, f) => Math.max(Math.abs(t[0] - f[0]), Math.abs(t[1] - f[1])) },
};

/** g(f) = d(t, f) − d(t′, f). A row of t's class meets its margin where g <= −margin. */
export const difference =
  (distance, [own, other]) =>
  (f) =>
    DISTANCES[distance].of(own, f) - DISTANCES[distance].of(other, f);

/** `towards` in the plane, quick enough for every chord in each frame of a drag. */
const between = (a, b, share) => [a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])];

/** The pair of points, and the place between them, with the most `excess`. Null if none has any. */
function worstChord(points, g, excess) {
  const values = points.map(g);
  let worst = { excess: 1e-6 };
  points.forEach((a, i) => {
    for (let j = 0; j < i; j++) {
      for (const share of STOPS) {
        const found = excess(values[i], g(between(a, points[j], share)), values[j], share);
        if (found > worst.excess) worst = { a, b: points[j], share, excess: found };
      }
    }
  });
  return worst.a ? worst : null;
}

/** So many points a side, row by row, over a square about the origin. */
export const lattice = (count, half = 0.92 * HALF) =>
  Array.from({ length: count ** 2 }, (_, i) =>
    [i % count, Math.floor(i / count)].map((place) => half * ((2 * place) / (count - 1) - 1)),
  );

/** A chord with g above it somewhere, which no convex function has. */
export const chordUnderFunction = (g) =>
  worstChord(lattice(SAMPLES), g, (first, middle, last, share) => middle - first - share * (last - first));

/** Two points that meet the margin, with one between them that does not. */
export function chordOutOfSet(g, margin) {
  const count = 4 * SAMPLES + 1;
  const points = lattice(count);
  const inside = points.map((point) => g(point) <= -margin);
  // If any chord leaves the set, so does one between points on its rim.
  const onRim = (i) =>
    i % count === 0 || (i + 1) % count === 0 || [1, -1, count, -count].some((by) => !inside[i + by]);
  const rim = points.filter((_, i) => inside[i] && onRim(i));
  return worstChord(rim, g, (first, middle) => middle + margin);
}
