// Parses and prints lines. With "event" it keeps each one.
import { createInterface } from 'node:readline';

const kept = [];
createInterface({ input: process.stdin }).on('line', (line) => {
  const event = JSON.parse(line);
  console.log(JSON.stringify(event));
  if (process.argv[2] === 'event') kept.push(event);
});
