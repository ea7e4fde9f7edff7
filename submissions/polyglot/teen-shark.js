// Keeps a list of the living fish in order of number, and no grid.
const DY = [-1, -1, 0, 1, 1, 1, 0, -1];
const DX = [0, -1, -1, -1, 0, 1, 1, 1];

const inside = (y, x) => y >= 0 && y < 4 && x >= 0 && x < 4;
const fishAt = (school, y, x) => school.find((fish) => fish.y === y && fish.x === x);

function swim(school, shark) {
  for (const fish of school) {
    for (let turn = 0; turn < 8; turn++) {
      const heading = (fish.heading + turn) % 8;
      const [y, x] = [fish.y + DY[heading], fish.x + DX[heading]];
      if (!inside(y, x) || (y === shark.y && x === shark.x)) continue;
      const other = fishAt(school, y, x);
      if (other) Object.assign(other, { y: fish.y, x: fish.x });
      Object.assign(fish, { y, x, heading });
      break;
    }
  }
}

function hunt(before, prey) {
  const school = before.filter((fish) => fish !== prey).map((fish) => ({ ...fish }));
  swim(school, prey);
  const outcomes = [1, 2, 3]
    .map((far) => fishAt(school, prey.y + far * DY[prey.heading], prey.x + far * DX[prey.heading]))
    .map((next) => (next ? hunt(school, next) : 0));
  return prey.number + Math.max(...outcomes);
}

const numbers = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).map(Number);
const school = Array.from({ length: 16 }, (_, cell) => ({
  number: numbers[2 * cell],
  heading: numbers[2 * cell + 1] - 1,
  y: Math.floor(cell / 4),
  x: cell % 4,
})).sort((a, b) => a.number - b.number);
console.log(hunt(school, fishAt(school, 0, 0)));
