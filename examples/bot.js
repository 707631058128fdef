// A bot that passes: tictactoe audit --command "node examples/bot.js"
// It reads lines such as "X...O...X O" and answers each with a cell from 0.
const LINES = [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];
const known = new Map();

const emptyCells = (board) => [...board].flatMap((mark, cell) => (mark === "." ? [cell] : []));

// What playing `cell` is worth to `mark`. A faster win is worth more.
function score(before, cell, mark) {
  const board = before.slice(0, cell) + mark + before.slice(cell + 1);
  const key = board + mark;
  if (!known.has(key)) {
    const replies = emptyCells(board);
    const other = mark === "X" ? "O" : "X";
    if (LINES.some((line) => line.every((index) => board[index] === mark))) {
      known.set(key, 1 + replies.length);
    } else if (replies.length === 0) {
      known.set(key, 0);
    } else {
      known.set(key, -Math.max(...replies.map((reply) => score(board, reply, other))));
    }
  }
  return known.get(key);
}

require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const [board, mark] = line.split(" ");
  const better = (a, b) => (score(board, b, mark) > score(board, a, mark) ? b : a);
  console.log(String(emptyCells(board).reduce(better)));
});
