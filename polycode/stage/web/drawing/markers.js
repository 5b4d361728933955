// The shapes of points, for the canvas and for the legend.

const regular = (sides, radius, turn) =>
  Array.from({ length: sides }, (_, i) => {
    const angle = 2 * Math.PI * (turn + i / sides);
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  });

/** Outlines of the classes' markers, for a size of 2. */
export const SHAPES = {
  circle: regular(32, 1, 0),
  square: regular(4, 1.3, 1 / 8),
  diamond: regular(4, 1.3, 0),
  "triangle-up": regular(3, 1.35, 0),
  "triangle-down": regular(3, 1.35, 1 / 2),
  pentagon: regular(5, 1.12, 0),
  cross: [
    [1, 1],
    [1, -1],
    [-1, -1],
    [-1, 1],
  ].flatMap(([x, y], i) => {
    const arm = [
      [0.4 * x, 1.2 * y],
      [0.4 * x, 0.4 * y],
      [1.2 * x, 0.4 * y],
    ];
    return i % 2 ? arm.reverse() : arm;
  }),
};

/** A marker as polygons around the origin, each filled or stroked. Several `colours` make a pie. */
export function markerPolygons({ marker, colour, colours, hollow, outline }, size, theme) {
  const scaled = (shape) => shape.map(([x, y]) => [(x * size) / 2, (y * size) / 2]);
  const [points, width] = [scaled(SHAPES[marker]), outline || size > 15 ? 2 : hollow ? 1.3 : 0.6];
  const rim = { points, stroke: hollow ? colour : (outline ?? theme.background), width };
  if (!colours) return hollow ? [rim] : [{ points, fill: colour }, rim];
  const slices = colours.map((fill, slice) => {
    const arc = Array.from({ length: 13 }, (_, i) => (2 * Math.PI * (slice + i / 12)) / colours.length);
    return {
      points: scaled([[0, 0], ...arc.map((angle) => [1.2 * Math.sin(angle), -1.2 * Math.cos(angle)])]),
      fill,
    };
  });
  return hollow ? [...slices, { points: scaled(regular(16, 0.7, 0)), fill: theme.background }] : slices;
}
