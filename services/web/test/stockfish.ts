// The engine that the browser runs, as a child process.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { Engine } from '../client/engine/uci.ts';

export async function startStockfish(): Promise<Engine> {
  const engine = new Engine((onLine, onFailure) => {
    const child = spawn(process.execPath, ['node_modules/stockfish/bin/stockfish-19-lite-single.js']);
    createInterface({ input: child.stdout }).on('line', onLine);
    child.on('exit', () => onFailure(new Error('Stockfish exited.')));
    return { send: (command) => child.stdin.write(`${command}\n`), close: () => child.kill() };
  });
  await engine.handshake(1);
  return engine;
}
