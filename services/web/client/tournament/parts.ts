// What the lobby and a game's screen show of tournaments. They fetch it only when there is one.
import '../styles/tournament-notes.css';

export { LobbyLine } from './lobby-line.tsx';
export { SeatNotes } from './seat-notes.tsx';
