// The position editor. Its one piece of state is the FEN, so typing in that field and placing pieces always agree.

import type { Api } from '@lichess-org/chessground/api';
import type { Key, MouchEvent } from '@lichess-org/chessground/types';
import { EMPTY_FEN, INITIAL_FEN, makeFen, parseBoardFen, parseFen } from 'chessops/fen';
import { defaultSetup, type Setup } from 'chessops/setup';
import { type Color, type Piece, ROLES, type Role, type SquareName } from 'chessops/types';
import { opposite, parseSquare } from 'chessops/util';
import { ArrowDownUp, Eraser, Hand, RotateCcw, SearchCheck, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { path } from '../api/http.ts';
import { createGround } from '../board/ground.ts';
import { Squares } from '../board/squares.tsx';
import { possibleCastling, readFen } from '../chess/fen.ts';
import { pieceName } from '../chess/notation.ts';
import { sideName } from '../chess/result.ts';
import { t } from '../language/translate.ts';
import { recall, retain, useEntryState } from '../shell/entry-state.ts';
import { takeQuery } from '../shell/location.ts';
import { messageOf } from '../shell/notices.ts';
import { load, save } from '../shell/storage.ts';
import { useShortcuts, useTitle } from '../shell/tab.ts';
import { Button, Problem, Segments, Switch, TextField } from '../ui/controls.tsx';
import { PlayFrom } from './export.tsx';

type Tool = 'move' | 'erase' | `${Color} ${Role}`;

const CASTLING: [Color, string, SquareName][] = [
  ['white', 'O-O', 'h1'],
  ['white', 'O-O-O', 'a1'],
  ['black', 'O-O', 'h8'],
  ['black', 'O-O-O', 'a8'],
];

/** A link's position, or else the one that this history entry had, or else the last one that was set up. */
function firstText(): string {
  const text = takeQuery().get('fen') ?? recall<string>('fen') ?? load<string>('editor') ?? INITIAL_FEN;
  retain('fen', text);
  return text;
}

function verdictOn(text: string): { fen?: string; problem?: string } {
  try {
    return { fen: readFen(text).fen };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}

interface PaletteProps {
  color: Color;
  tool: Tool;
  onPick: (tool: Tool) => void;
  onDrag: (piece: Piece, event: MouseEvent) => void;
}

function Palette({ color, tool, onPick, onDrag }: PaletteProps): VNode {
  return (
    <div class="palette" dir="ltr">
      <Button
        label={t('editor.move')}
        icon={Hand}
        look="icon"
        pressed={tool === 'move'}
        onClick={() => onPick('move')}
      />
      {ROLES.toReversed().map((role) => {
        const piece = `${color} ${role}` as const;
        return (
          <button
            key={role}
            type="button"
            class={`piece ${piece}`}
            aria-label={pieceName({ color, role })}
            aria-pressed={tool === piece}
            onClick={() => onPick(piece)}
            onMouseDown={(event) => onDrag({ color, role }, event)}
          />
        );
      })}
      <Button
        label={t('editor.erase')}
        icon={Eraser}
        look="icon"
        pressed={tool === 'erase'}
        onClick={() => onPick('erase')}
      />
    </div>
  );
}

export function EditorPage(): VNode {
  useTitle(t('editor.title'));
  const [text, showText] = useState(firstText);
  const setText = (next: string): void => {
    retain('fen', next);
    save('editor', next);
    showText(next);
  };
  const [tool, setTool] = useState<Tool>('move');
  const [side, setSide] = useEntryState<Color>('side', 'white');
  const flip = (): void => setSide(opposite(side));
  useShortcuts({ f: flip });

  // While the field holds half a FEN, the board keeps the last whole one.
  const shown = useRef<Setup>(defaultSetup());
  const { fen, problem } = verdictOn(text);
  const parsed = parseFen(text.trim()).unwrap(
    (setup) => setup,
    () => undefined,
  );
  shown.current = parsed ?? (fen ? parseFen(fen).unwrap() : shown.current);
  const possible = possibleCastling(shown.current.board);
  const castlingRights = shown.current.castlingRights.intersect(possible);
  const change = (fields: Partial<Setup>): void => {
    const next = { ...shown.current, castlingRights, epSquare: undefined, ...fields };
    setText(makeFen({ ...next, castlingRights: next.castlingRights.intersect(possibleCastling(next.board)) }));
  };

  const frame = useRef<HTMLDivElement>(null);
  const wrap = useRef<HTMLDivElement>(null);
  const ground = useRef<Api>(null);
  useLayoutEffect(() => {
    if (!wrap.current || !frame.current) return;
    ground.current = createGround(wrap.current, frame.current, {
      autoCastle: false,
      highlight: { lastMove: false },
      draggable: { deleteOnDropOff: true },
      premovable: { enabled: false },
      blockTouchScroll: true,
    });
    return ground.current.destroy;
  }, []);

  const paint = (key: Key): void => {
    if (tool === 'move') return;
    const board = shown.current.board.clone();
    const square = parseSquare(key as SquareName);
    const taken = board.take(square);
    const [color, role] = tool.split(' ') as [Color, Role | undefined];
    // A second click with the same piece removes it.
    if (role && (taken?.color !== color || taken.role !== role)) board.set(square, { color, role });
    change({ board });
  };
  useLayoutEffect(() => {
    const api = ground.current;
    const events = { select: paint, change: () => api && change({ board: parseBoardFen(api.getFen()).unwrap() }) };
    if (tool !== 'move') api?.selectSquare(null);
    api?.set({
      fen: makeFen(shown.current),
      orientation: side,
      movable: { color: tool === 'move' ? 'both' : undefined },
      events,
    });
  });

  const drag = (piece: Piece, event: MouseEvent): void =>
    ground.current?.dragNewPiece(piece, event as MouchEvent, true);

  const { board, turn } = shown.current;
  return (
    <div class="table editor">
      <div class="stage">
        <Palette color={opposite(side)} tool={tool} onPick={setTool} onDrag={drag} />
        <Squares
          pieces={board}
          orientation={side}
          class="touchable"
          frame={frame}
          onActivate={(square) => ground.current?.selectSquare(square)}
        >
          <div ref={wrap} aria-hidden="true" />
        </Squares>
        <Palette color={side} tool={tool} onPick={setTool} onDrag={drag} />
      </div>
      <div class="panel">
        <div class="info stack">
          <h1>{t('editor.title')}</h1>
          <Segments
            label={t('table.to-move')}
            options={{ white: sideName('white'), black: sideName('black') }}
            value={turn}
            onChange={(next) => change({ turn: next })}
          />
          <div class="pair close">
            {CASTLING.map(([color, move, rook]) => (
              <Switch
                key={rook}
                label={t('editor.castling', { side: sideName(color), move })}
                disabled={!possible.has(parseSquare(rook))}
                value={castlingRights.has(parseSquare(rook))}
                onChange={() => change({ castlingRights: castlingRights.toggle(parseSquare(rook)) })}
              />
            ))}
          </div>
          <TextField label="FEN" maxLength={200} value={text} onChange={setText} />
          <Problem text={problem} />
          {fen && (
            <Button label={t('table.analyse')} icon={SearchCheck} look="primary" href={path`/analysis?fen=${fen}`} />
          )}
          {fen && <PlayFrom fen={fen} />}
        </div>
        <div class="tools">
          <Button label={t('editor.start')} icon={RotateCcw} look="tool" onClick={() => setText(INITIAL_FEN)} />
          <Button label={t('editor.clear')} icon={Trash2} look="tool" onClick={() => setText(EMPTY_FEN)} />
          <Button label={t('editor.flip')} icon={ArrowDownUp} look="tool" onClick={flip} />
        </div>
      </div>
    </div>
  );
}
