// Sounds, synthesised on the spot: knocks of wood for moves, soft chimes for events.
import { settings } from './settings.ts';

type Note = [kind: 'knock' | 'chime', hertz: number, startS: number];

const SOUNDS = {
  move: [['knock', 190, 0]],
  capture: [
    ['knock', 340, 0],
    ['knock', 150, 0.035],
  ],
  castle: [
    ['knock', 190, 0],
    ['knock', 225, 0.11],
  ],
  check: [
    ['knock', 190, 0],
    ['chime', 988, 0.02],
  ],
  start: [
    ['chime', 523, 0],
    ['chime', 784, 0.12],
  ],
  end: [
    ['chime', 784, 0.1],
    ['chime', 659, 0.22],
    ['chime', 523, 0.34],
  ],
  lowTime: [
    ['chime', 1175, 0],
    ['chime', 1175, 0.16],
  ],
  offer: [['chime', 698, 0]],
} satisfies Record<string, Note[]>;

export type Sound = keyof typeof SOUNDS;

let context: AudioContext | undefined;

/** Browsers allow sound only after a gesture. Once open, the context also plays while the tab is hidden. */
export function allowSoundOnGesture(): void {
  for (const gesture of ['pointerup', 'keydown']) {
    addEventListener(gesture, () => {
      if (!settings.value.sound) return;
      context ??= new AudioContext();
      if (context.state !== 'running') void context.resume();
    });
  }
}

function strike(audio: AudioContext, [kind, hertz, startS]: Note): void {
  const start = audio.currentTime + startS;
  const end = start + (kind === 'knock' ? 0.09 : 0.45);
  // Wood rings with short, inharmonic overtones; a bell with long, whole ones.
  const overtones = kind === 'knock' ? [1, 2.7, 5.8, 9.1] : [1, 2];
  for (const ratio of overtones) {
    const tone = new OscillatorNode(audio, { frequency: hertz * ratio });
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setValueAtTime(0, start);
    volume.gain.linearRampToValueAtTime((kind === 'knock' ? 0.4 : 0.12) / ratio, start + 0.002);
    volume.gain.exponentialRampToValueAtTime(0.0005, start + (end - start) / Math.sqrt(ratio));
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(end);
  }
}

export function playSound(sound: Sound): void {
  if (!context || !settings.peek().sound) return;
  for (const note of SOUNDS[sound]) strike(context, note);
}
